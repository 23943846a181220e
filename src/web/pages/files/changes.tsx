import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ChangeView } from "../../../operations/changes/list-changes.js";
import { link } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { Avatar } from "../../ui/agent.js";
import { Badge, type Tone } from "../../ui/badge.js";
import { Loaded } from "../../ui/loaded.js";
import { More } from "../../ui/more.js";
import { Section } from "../../ui/page.js";
import { Time } from "../../ui/time.js";
import { count, grouped } from "../../ui/words.js";

const TONES: Record<NonNullable<ChangeView["state"]>, Tone> = { added: "good", modified: "info", deleted: "bad" };

export function Changes(): VNode {
  const [cursor, setCursor] = useState<string>();
  const list = useQuery("listChanges", { all: true, cursor });
  return (
    <Section title="Uncommitted changes">
      <Loaded from={list}>
        {({ changes, changes_omitted = 0, next_cursor, warning }) => (
          <>
            {warning && <p class="notice warn">{warning}</p>}
            {changes.length === 0 && <p class="card row muted">Nothing is uncommitted.</p>}
            {grouped(changes, ({ worktree }) => worktree).map(([worktree, own]) => (
              <div key={worktree} class="card">
                <header class="card-head">
                  <h3>{own[0]?.repo}</h3>
                  <span class="muted clip grow" title={worktree}>
                    {worktree}
                  </span>
                </header>
                {own.map((change) => (
                  <Row key={`${change.agent} ${change.path}`} {...change} />
                ))}
              </div>
            ))}
            <More cursor={cursor} next={next_cursor} words={count(changes_omitted, "more file")} onTurn={setCursor} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Row({ path, agent, state, since }: ChangeView): VNode {
  return (
    <div class="row wraps">
      <Avatar name={agent ?? "?"} />
      <span class="grow">
        <code class="path">{path}</code>
        <span class="muted clip">
          {agent ? (
            <a data-opens href={link("team", agent)}>
              {agent}
            </a>
          ) : (
            "No agent is known"
          )}
        </span>
      </span>
      {state ? <Badge tone={TONES[state]}>{state}</Badge> : <Badge>on another machine</Badge>}
      {since && <Time value={since} />}
    </div>
  );
}
