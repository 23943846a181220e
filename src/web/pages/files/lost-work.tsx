import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { LostView } from "../../../operations/changes/recover.js";
import { call } from "../../data/client.js";
import { useQuery } from "../../data/use-query.js";
import { Confirm } from "../../ui/dialog.js";
import { Section } from "../../ui/page.js";
import { Time } from "../../ui/time.js";
import { count } from "../../ui/words.js";

export function LostWork(): VNode {
  const { recoverable = [], recoverable_omitted } = useQuery("recover", {}).data ?? {};
  const [chosen, setChosen] = useState<LostView>();
  return (
    <>
      {recoverable.length > 0 && (
        <Section title="Lost work" note="Postbook has kept a copy">
          <div class="card">
            {recoverable.map((lost) => (
              <div key={`${lost.worktree} ${lost.path} ${lost.lost_at}`} class="row wraps">
                <span class="grow">
                  <code class="path">{lost.path}</code>
                  <span class="muted side">{[lost.agent, lost.worktree].filter(Boolean).join(" · ")}</span>
                </span>
                <Time value={lost.lost_at} />
                <button type="button" data-opens onClick={() => setChosen(lost)}>
                  Recover
                </button>
              </div>
            ))}
            {recoverable_omitted && (
              <p class="row slim muted">
                <code>postbook recover --of NAME</code> reaches {count(recoverable_omitted, "more file")}.
              </p>
            )}
          </div>
        </Section>
      )}
      {chosen && <Recover lost={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}

function Recover({ lost: { path, worktree, agent }, onClose }: { lost: LostView; onClose(): void }): VNode {
  const recover = async (): Promise<string> => {
    const { recovered, warning } = await call("recover", { paths: [`${worktree}/${path}`], of: agent ?? undefined });
    return warning ?? `${path} is back${recovered?.[0]?.replaced ? ", and what it replaced has a copy" : ""}`;
  };
  return (
    <Confirm title="Put this file back?" verb="Recover" onConfirm={recover} onClose={onClose}>
      <p>
        <code>{path}</code> in {worktree} gets the latest copy of {agent ? `${agent}'s` : "the"} work. Whatever is
        uncommitted there now is copied first.
      </p>
    </Confirm>
  );
}
