import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AgentStanding } from "../../../operations/director/team-status.js";
import type { EventView } from "../../../operations/log/event-view.js";
import { call } from "../../data/client.js";
import { useAction } from "../../data/use-action.js";
import { useLoad } from "../../data/use-query.js";
import { bind } from "../../ui/form.js";
import { Loaded, Problem } from "../../ui/loaded.js";
import { Section } from "../../ui/page.js";
import { Time } from "../../ui/time.js";
import { wakeStateOf } from "./wake-state.js";

const LISTED_EVENTS = 20;

export function Waking({ agent: { name, session }, isPaused }: { agent: AgentStanding; isPaused: boolean }): VNode {
  const [reason, setReason] = useState("");
  const { run, isBusy, error } = useAction();

  const participate = (choice: string): Promise<void> =>
    run(async () => {
      await call("setWaking", { agent: name, enabled: choice !== "off", tmux: choice === "tmux", reason });
      setReason("");
      return `Waking is ${choice === "off" ? "off" : "on"} for ${name}`;
    });
  const wake = async (): Promise<string> => {
    await call("wakeNow", { agent: name });
    return `${name} is woken as soon as it is idle`;
  };
  return (
    <Section title="Waking" note={wakeStateOf(session, isPaused)}>
      {session && (
        <div class="cluster">
          <input class="grow" aria-label="Reason" placeholder="Reason" {...bind(reason, setReason)} />
          <select aria-label="Participation" disabled={isBusy} {...bind(session.participation, participate)}>
            <option value="native">On</option>
            <option value="tmux">On, by tmux</option>
            {session.participation === "turn_end" && (
              <option value="turn_end" disabled>
                Only at a turn's end
              </option>
            )}
            <option value="off">Off</option>
          </select>
          <button type="button" disabled={isBusy || session.participation === "off"} onClick={() => run(wake)}>
            Wake now
          </button>
        </div>
      )}
      <Problem error={error} />
      <Audit agent={name} />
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
