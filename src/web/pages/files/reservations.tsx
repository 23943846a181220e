import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { QueueEntryView, ReservationView } from "../../../operations/files/reservation-view.js";
import { call } from "../../data/client.js";
import { useQuery } from "../../data/use-query.js";
import { Avatar } from "../../ui/agent.js";
import { Badge } from "../../ui/badge.js";
import { Confirm } from "../../ui/dialog.js";
import { Loaded } from "../../ui/loaded.js";
import { More } from "../../ui/more.js";
import { Section } from "../../ui/page.js";
import { Steady } from "../../ui/steady.js";
import { Time } from "../../ui/time.js";
import { grouped } from "../../ui/words.js";

type Entry = ReservationView | QueueEntryView;

export function Reservations(): VNode {
  const [cursor, setCursor] = useState<string>();
  const list = useQuery("listReservations", { all: true, cursor });
  const [chosen, setChosen] = useState<Entry>();
  const { reservations = [], queue = [], next_cursor } = list.data ?? {};
  const groups = grouped<Entry>([...reservations, ...queue], ({ repo }) => repo ?? "No repository");
  return (
    <Section title="Reservations" note={`${reservations.length} held, ${queue.length} queued`}>
      <Loaded from={list}>
        {() =>
          groups.length === 0 ? (
            <p class="card row muted">No files are reserved.</p>
          ) : (
            groups.map(([repo, entries]) => (
              <Steady key={repo} class="card">
                <header key="head" class="card-head">
                  <h3>{repo}</h3>
                </header>
                {entries.map((entry) => (
                  <Row key={entry.id} entry={entry} onRelease={() => setChosen(entry)} />
                ))}
              </Steady>
            ))
          )
        }
      </Loaded>
      <More cursor={cursor} next={next_cursor} words="More reservations" onTurn={setCursor} />
      {chosen && <Release entry={chosen} onClose={() => setChosen(undefined)} />}
    </Section>
  );
}

function partsOf(entry: Entry): { agent: string; paths: string } {
  if ("holder" in entry) return { agent: entry.holder, paths: entry.path };
  return { agent: entry.agent, paths: entry.paths.join(", ") };
}

function Row({ entry, onRelease }: { entry: Entry; onRelease(): void }): VNode {
  const { agent, paths } = partsOf(entry);
  const isHeld = "holder" in entry;
  return (
    <div class={isHeld ? "row wraps" : "row wraps queued"}>
      <Avatar name={agent} />
      <span class="grow">
        <code class="path">{paths}</code>
        <span class="muted clip">{[agent, entry.reason].filter(Boolean).join(" · ")}</span>
      </span>
      <span class="cluster">
        {isHeld && entry.abandoned && <Badge tone="bad">abandoned</Badge>}
        {!isHeld && <Badge tone="warn">queued behind {entry.waiting_for.join(", ")}</Badge>}
        <Badge>{entry.shared ? "shared" : "exclusive"}</Badge>
        <span class="muted small">
          ends <Time value={entry.expires_at} />
        </span>
        <button type="button" data-opens onClick={onRelease}>
          {isHeld ? "Release" : "Remove"}
        </button>
      </span>
    </div>
  );
}

function Release({ entry, onClose }: { entry: Entry; onClose(): void }): VNode {
  const { agent, paths } = partsOf(entry);
  const [title, verb] =
    "holder" in entry ? ["Release this reservation?", "Release"] : ["Remove it from the queue?", "Remove"];
  const release = async (): Promise<string> => {
    const { released, dequeued, granted = [] } = await call("release", { paths: [entry.id], of: agent });
    if (released.length === 0 && !dequeued) return "It had ended already, so nobody was told";
    return [
      `${agent} has been told`,
      ...granted.map((next) => `${next.agent} holds ${next.paths.join(", ")} now`),
    ].join("; ");
  };
  return (
    <Confirm title={title} verb={verb} onConfirm={release} onClose={onClose}>
      <p>
        <strong>{agent}</strong> loses its claim to <code>{paths}</code> and is told by mail. The next in the queue
        moves up.
      </p>
    </Confirm>
  );
}
