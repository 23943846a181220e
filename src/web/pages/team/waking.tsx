import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AgentStanding } from "../../../operations/director/roster-status.js";
import type { EventView } from "../../../operations/log/event-view.js";
import { useCell } from "../../data/cell.js";
import { call } from "../../data/client.js";
import { erasures } from "../../data/live.js";
import { link } from "../../data/route.js";
import { useAction } from "../../data/use-action.js";
import { useDraft } from "../../data/use-draft.js";
import { useLoad } from "../../data/use-query.js";
import { Choice } from "../../ui/choice.js";
import { Loaded, Problem } from "../../ui/loaded.js";
import { Section } from "../../ui/page.js";
import { Time } from "../../ui/time.js";
import { wakeStateOf } from "./wake-state.js";

const LISTED_EVENTS = 20;

const WAYS = { native: "On", tmux: "On, by tmux", off: "Off" };

export function Waking({ agent: { id, name, session }, isPaused }: { agent: AgentStanding; isPaused: boolean }): VNode {
  const draft = useDraft(`waking ${id}`, { reason: "" });
  const erased = useCell(erasures);
  const { run, isBusy, error } = useAction();

  const participate = async (choice: string): Promise<string> => {
    await call("setWaking", { agent: name, enabled: choice !== "off", tmux: choice === "tmux", ...draft.edits });
    draft.discard();
    return `Waking is ${choice === "off" ? "off" : "on"} for ${name}`;
  };
  const wake = async (): Promise<string> => {
    await call("wakeNow", { agent: name });
    return `${name} is woken as soon as it is idle`;
  };
  return (
    <Section title="Waking" note={wakeStateOf(session, isPaused)}>
      {session && (
        <div class="cluster">
          <input class="grow" aria-label="Reason" placeholder="Reason" {...draft.field("reason")} />
          <Choice
            label="Participation"
            value={session.participation}
            options={session.participation === "turn_end" ? { turn_end: "Only at a turn's end", ...WAYS } : WAYS}
            onApply={participate}
          />
          <button type="button" disabled={isBusy || session.participation === "off"} onClick={() => run(wake)}>
            Wake now
          </button>
        </div>
      )}
      <Problem error={error} />
      <Audit key={erased} agent={name} />
      <a class="small" href={link("timeline", undefined, { agent: name, type: "wake" })}>
        Every wake
      </a>
    </Section>
  );
}

function Audit({ agent }: { agent: string }): VNode {
  // Finding rare events can mean reading the whole log, so a refresh reads only what is new.
  const [known] = useState<{ position?: number; events: EventView[] }>({ events: [] });
  const audit = useLoad(agent, async (signal) => {
    const page = await call("log", { type: "wake", agent, after: known.position, limit: LISTED_EVENTS }, { signal });
    known.position = page.position;
    known.events = [...page.events.toReversed(), ...known.events].slice(0, LISTED_EVENTS);
    return known.events;
  });
  return (
    <Loaded from={audit}>
      {(events) => (
        <ol class="card" aria-label="Wake audit">
          {events.map(({ seq, type, actor_name, summary, time }) => (
            <li key={seq} class="row slim">
              <span class="grow">
                <strong>{type.replace("wake.", "").replace("_", " ")}</strong> {summary}
                {actor_name !== agent && <span class="muted"> by {actor_name}</span>}
              </span>
              <Time value={time} />
            </li>
          ))}
          {events.length === 0 && <li class="row muted">Each wake and each change of participation is listed here.</li>}
        </ol>
      )}
    </Loaded>
  );
}
