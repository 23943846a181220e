import type { VNode } from "preact";
import { link } from "../../data/route.js";
import { Loaded } from "../../ui/loaded.js";
import { Markdown } from "../../ui/markdown.js";
import { Section } from "../../ui/page.js";
import { count } from "../../ui/words.js";
import { useBoardValue } from "./board-value.js";
import type { Family } from "./family.js";
import { WorkerGraph } from "./worker-graph.js";

export function Plan({ family: [head, ...members], current }: { family: Family; current: string }): VNode {
  const { agent, scope } = head.launch;
  const key = `plans/${agent}`;
  const plan = useBoardValue(scope, key);
  const workers = members.map(({ launch }) => launch);
  const done = workers.filter(({ result }) => result === "written").length;
  return (
    <div class="stack">
      <Section title="Workers" note={workers.length > 0 && `${done} of ${count(workers.length, "result")} written`}>
        {workers.length > 0 ? (
          <WorkerGraph workers={workers} scope={scope} current={current} />
        ) : (
          <p class="card padded muted">{agent} has dispatched nobody yet.</p>
        )}
      </Section>
      <Section title="Plan" actions={plan.data && <a href={link("board", key, { scope })}>Every version</a>}>
        <Loaded from={plan}>
          {(text) => (
            <div class="card padded">
              {text === null ? <p class="muted">{agent} has written no plan yet.</p> : <Markdown text={text} />}
            </div>
          )}
        </Loaded>
      </Section>
    </div>
  );
}
