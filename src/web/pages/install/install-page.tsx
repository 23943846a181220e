import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { HarnessState, Preview } from "../../../harnesses/setup/preview.js";
import { json } from "../../data/client.js";
import { useLoad } from "../../data/use-query.js";
import { Badge, type Tone } from "../../ui/badge.js";
import { CopyButton } from "../../ui/copy.js";
import { Loaded } from "../../ui/loaded.js";
import { Markdown } from "../../ui/markdown.js";
import { Page } from "../../ui/page.js";
import { Doctor } from "./doctor.js";
import { type Change, PreviewDialog } from "./preview-dialog.js";

const STATES: Record<HarnessState["state"] | "missing", [string, Tone]> = {
  missing: ["not found here", "plain"],
  current: ["installed", "good"],
  outdated: ["out of date", "warn"],
  absent: ["not installed", "info"],
  unreadable: ["settings unreadable", "bad"],
};

export function InstallPage(): VNode {
  const list = useLoad("harnesses", (signal) => json<{ harnesses: HarnessState[] }>("harnesses", { signal }));
  const [change, setChange] = useState<Change>();
  const [outcome, setOutcome] = useState<Preview>();
  const finish = (done: Preview): void => {
    setOutcome(done);
    list.reload();
  };
  return (
    <Page title="Install" note="You see every line before it is changed">
      {outcome && outcome.next_steps.length > 0 && (
        <div class="notice good">
          <strong>Next, for {outcome.title}</strong>
          <Markdown text={outcome.next_steps.map((step) => `- ${step}`).join("\n")} />
        </div>
      )}
      <Loaded from={list}>
        {({ harnesses }) => (
          <div class="card">
            {harnesses.map((state) => (
              <Harness key={state.harness} state={state} onChoose={(action) => setChange({ state, action })} />
            ))}
          </div>
        )}
      </Loaded>
      <Doctor setUp={list.data?.harnesses.map(({ state }) => state).join()} />
      {change && <PreviewDialog {...change} onDone={finish} onClose={() => setChange(undefined)} />}
    </Page>
  );
}

function Harness({
  state: { title, present, state, snippets },
  onChoose,
}: {
  state: HarnessState;
  onChoose(action: Change["action"]): void;
}): VNode {
  const [words, tone] = STATES[state === "absent" && !present ? "missing" : state];
  return (
    <section class="row harness" aria-label={title}>
      <div class="cluster">
        <h3>{title}</h3>
        <Badge tone={tone}>{words}</Badge>
        <span class="grow" />
        {state !== "absent" && (
          <button type="button" onClick={() => onChoose("uninstall")}>
            Uninstall…
          </button>
        )}
        {state !== "current" && (
          <button type="button" class={present ? "primary" : ""} onClick={() => onChoose("install")}>
            {state === "outdated" ? "Update…" : "Install…"}
          </button>
        )}
      </div>
      <details>
        <summary>Set it up by hand</summary>
        {snippets.map(({ path, text }) => (
          <div key={path}>
            <div class="cluster">
              <code class="path grow">{path}</code>
              <CopyButton text={text} />
            </div>
            <pre>{text}</pre>
          </div>
        ))}
      </details>
    </section>
  );
}
