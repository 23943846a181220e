import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { EventView } from "../../../operations/log/event-view.js";
import { useCell } from "../../data/cell.js";
import { call } from "../../data/client.js";
import { erasures } from "../../data/live.js";
import { link } from "../../data/route.js";
import { useLoad } from "../../data/use-query.js";
import { AgentLine } from "../../ui/agent.js";
import { StatusBadge } from "../../ui/badge.js";
import { Loaded } from "../../ui/loaded.js";
import { Section } from "../../ui/page.js";
import { fullTime } from "../../ui/words.js";

const LISTED_ROWS = 15;

/** The team as it stood after one event, or as it stands now. */
export function Moment({ at }: { at?: number }): VNode {
  const state = useLoad(
    `${at} ${useCell(erasures)}`,
    // One after another, so that moving on spares the server the rest.
    async (signal) => ({
      at,
      event: (await call("log", { after: at && at - 1, limit: 1 }, { signal })).events[0],
      team: await call("rosterStatus", { at }, { signal }),
      files: await call("listReservations", { all: true, at }, { signal }),
      open: await call("listWork", { at }, { signal }),
    }),
    { isLive: at === undefined, keepsPrevious: true },
  );
  return (
    <Loaded from={state}>
      {({ at: shown, event, team, files, open }) => (
        <div class="stack moment" aria-busy={state.isPending}>
          <div>
            <h2 class="subject">{shown ? `After event ${shown}` : "Now"}</h2>
            {event && <Event event={event} />}
          </div>
          <div class="columns">
            <Column title="Agents" empty="Nobody has joined.">
              {team.agents.map((agent) => (
                <AgentLine key={agent.id} agent={agent} isPast={!!shown} />
              ))}
            </Column>
            <Column title="Open work" empty="Nothing is open." omitted={open.work_omitted}>
              {open.work.map(({ id, subject, from, to, status }) => (
                <a key={id} class="row" href={link("mail", id)}>
                  <Lines first={subject} second={`${from} → ${to.join(", ")}`} />
                  <StatusBadge status={status} />
                </a>
              ))}
            </Column>
            <Column title="Reserved" empty="Nothing is reserved." omitted={files.reservations_omitted}>
              {files.reservations.map(({ id, path, holder, repo }) => (
                <p key={id} class="row">
                  <Lines first={<code>{path}</code>} second={`${holder}, in ${repo}`} />
                </p>
              ))}
            </Column>
            <Column title="Queued" empty="Nobody is in the queue." omitted={files.queue_omitted}>
              {files.queue.map(({ id, paths, agent, repo, waiting_for }) => (
                <p key={id} class="row">
                  <Lines
                    first={<code>{paths.join(", ")}</code>}
                    second={`${agent}, in ${repo}, behind ${waiting_for.join(", ")}`}
                  />
                </p>
              ))}
            </Column>
          </div>
        </div>
      )}
    </Loaded>
  );
}

function Event({ event }: { event: EventView }): VNode {
  const { id, time, actor_name, type, summary, data, content } = event;
  return (
    <>
      <p class="muted">
        {`${fullTime(time)} · ${actor_name} · ${type} · ${summary} `}
        {type === "message.sent" && <a href={link("mail", id)}>Open the message</a>}
      </p>
      <details>
        <summary>The whole event</summary>
        <pre>{JSON.stringify({ id, type, time, data, content }, null, 2)}</pre>
      </details>
    </>
  );
}

function Lines({ first, second }: { first: ComponentChildren; second: string }): VNode {
  return (
    <span class="grow">
      <strong class="side">{first}</strong>
      <span class="muted side">{second}</span>
    </span>
  );
}

interface ColumnProps {
  title: string;
  empty: string;
  omitted?: number;
  children: VNode[];
}

function Column({ title, empty, omitted = 0, children }: ColumnProps): VNode {
  const [isWhole, setIsWhole] = useState(false);
  const shown = isWhole ? children : children.slice(0, LISTED_ROWS);
  return (
    <Section title={title} note={children.length + omitted || undefined}>
      <div class="card">
        {shown.length > 0 ? shown : <p class="row muted">{empty}</p>}
        {shown.length < children.length && (
          <div class="row slim">
            <button type="button" onClick={() => setIsWhole(true)}>
              Show {children.length - shown.length} more
            </button>
          </div>
        )}
        {isWhole && omitted > 0 && <p class="row muted">The command line's --at reaches {omitted} more.</p>}
      </div>
    </Section>
  );
}
