import type { VNode } from "preact";
import { call } from "../../data/client.js";
import { link } from "../../data/route.js";
import { useLoad } from "../../data/use-query.js";
import { AgentLine } from "../../ui/agent.js";
import { Loaded } from "../../ui/loaded.js";
import { Section } from "../../ui/page.js";
import { fullTime } from "../../ui/words.js";
import { ThreadRow } from "../mail/thread-list.js";

const LISTED_THREADS = 10;

/** The team as it stood after one event, or as it stands now. */
export function Moment({ at }: { at?: number }): VNode {
  const state = useLoad(
    String(at),
    // One after another, so that moving on spares the server the rest.
    async (signal) => ({
      at,
      event: (await call("log", { after: at && at - 1, limit: 1 }, { signal })).events[0],
      team: await call("rosterStatus", { at }, { signal }),
      files: await call("listReservations", { all: true, at }, { signal }),
      open: await call("listThreads", { open: true, limit: LISTED_THREADS, at }, { signal }),
    }),
    { isLive: at === undefined, keepsPrevious: true },
  );
  return (
    <Loaded from={state}>
      {({ at: shown, event, team, files, open }) => (
        <div class="stack moment" aria-busy={state.isPending}>
          <div>
            <h2 class="subject">{shown ? `After event ${shown}` : "Now"}</h2>
            <p class="muted">
              {event && `${fullTime(event.time)} · ${event.actor_name} · ${event.type} · ${event.summary}`}
            </p>
          </div>
          <div class="columns">
            <Column title="Agents" empty="Nobody has joined.">
              {team.agents.map((agent) => (
                <AgentLine key={agent.id} agent={agent} isPast={!!shown} />
              ))}
            </Column>
            <Column title="Open work" empty="Nothing is open.">
              {open.threads.map((thread) => (
                <ThreadRow key={thread.id} thread={thread} href={link("mail", thread.id)} />
              ))}
            </Column>
            <Column title="Reserved" empty="Nothing is reserved.">
              {files.reservations.map(({ id, path, holder }) => (
                <p key={id} class="row">
                  <code class="path grow clip">{path}</code>
                  <span class="muted">{holder}</span>
                </p>
              ))}
            </Column>
          </div>
        </div>
      )}
    </Loaded>
  );
}

function Column({ title, empty, children }: { title: string; empty: string; children: VNode[] }): VNode {
  return (
    <Section title={title}>
      <div class="card">{children.length > 0 ? children : <p class="row muted">{empty}</p>}</div>
    </Section>
  );
}
