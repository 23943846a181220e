import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Diagnosis } from "../../../doctor/doctor.js";
import { json } from "../../data/client.js";
import { useAction } from "../../data/use-action.js";
import { Badge } from "../../ui/badge.js";
import { Problem } from "../../ui/loaded.js";
import { Section } from "../../ui/page.js";
import { Time } from "../../ui/time.js";

const TONES = { ok: "good", note: "warn", fault: "bad" } as const;

const RECHECK_MILLISECONDS = 10_000;

/** It starts programs, so it runs only once it is asked. After that it runs again when the set-up changes, and while it has a fault to report. */
export function Doctor({ setUp }: { setUp?: string }): VNode {
  const [diagnosis, setDiagnosis] = useState<Diagnosis & { at: string }>();
  const { run, isBusy, error } = useAction();
  const check = async (): Promise<undefined> => {
    setDiagnosis({ ...(await json<Diagnosis>("doctor")), at: new Date().toISOString() });
  };
  useEffect(() => void (diagnosis && run(check)), [setUp]);
  useEffect(() => {
    const timer = diagnosis?.ok === false ? setInterval(() => run(check), RECHECK_MILLISECONDS) : undefined;
    return () => clearInterval(timer);
  }, [diagnosis]);
  const button = (
    <button type="button" disabled={isBusy} onClick={() => run(check)}>
      {isBusy ? "Checking…" : "Run the checks"}
    </button>
  );
  return (
    <Section
      title="Doctor"
      note={
        diagnosis ? (
          <>
            checked <Time value={diagnosis.at} />
          </>
        ) : (
          "Checks the store, the harnesses and waking"
        )
      }
      actions={button}
    >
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
