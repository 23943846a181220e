import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Diagnosis } from "../../../doctor/doctor.js";
import { json } from "../../data/client.js";
import { useAction } from "../../data/use-action.js";
import { Badge } from "../../ui/badge.js";
import { Problem } from "../../ui/loaded.js";
import { Section } from "../../ui/page.js";

const TONES = { ok: "good", note: "warn", fault: "bad" } as const;

/** It runs only when asked, since it starts programs and checks the whole store. */
export function Doctor(): VNode {
  const [diagnosis, setDiagnosis] = useState<Diagnosis>();
  const { run, isBusy, error } = useAction();
  const check = async (): Promise<undefined> => {
    setDiagnosis(await json("doctor"));
  };
  const button = (
    <button type="button" disabled={isBusy} onClick={() => run(check)}>
      {isBusy ? "Checking…" : "Run the checks"}
    </button>
  );
  return (
    <Section title="Doctor" note="Checks the store, the harnesses and waking" actions={button}>
      <Problem error={error} />
      {diagnosis && (
        <ul class="card">
          {diagnosis.findings.map(({ subject, status, detail, remedy }) => (
            <li key={subject + detail} class="row">
              <span class="grow">
                <strong>{subject}</strong> {detail}
                {remedy && <p class="muted">{remedy}</p>}
              </span>
              <Badge tone={TONES[status]}>{status}</Badge>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
