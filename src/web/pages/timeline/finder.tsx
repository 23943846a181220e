import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { EVENT_VERSIONS } from "../../../events/catalog.js";
import { go, link, type Route } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { bind, Form } from "../../ui/form.js";
import { DIRECTOR } from "../../ui/words.js";

const TYPES = Object.keys(EVENT_VERSIONS);
const KINDS_AND_TYPES = [...new Set([...TYPES.map((type) => type.replace(/\..*/, "")), ...TYPES])].sort();

/** Goes to a moment, and narrows the timeline to one agent or one kind of event. */
export function Finder({ params: { at, agent, type } }: Pick<Route, "params">): VNode {
  const [moment, setMoment] = useState("");
  const agents = useQuery("rosterStatus", { all: true }).data?.agents.map(({ name }) => name) ?? [];
  const show = (changes: Route["params"]): void => go(link("timeline", undefined, { at, agent, type, ...changes }));
  const choice = (label: string, all: string, name: "agent" | "type", values: string[]): VNode => (
    <select aria-label={label} {...bind({ agent, type }[name] ?? "", (value) => show({ [name]: value }))}>
      <option value="">{all}</option>
      {values.map((value) => (
        <option key={value}>{value}</option>
      ))}
    </select>
  );
  return (
    <Form onSubmit={() => show({ at: moment.trim() })}>
      <div class="cluster">
        <input
          class="moment-field"
          aria-label="Event or time"
          placeholder="14:02, 2h, 2026-03-01T14:00 or an event's number"
          {...bind(moment, setMoment)}
        />
        <button type="submit">Go</button>
        {choice("Agent", "Every agent", "agent", [DIRECTOR, ...agents])}
        {choice("Type", "Every type", "type", KINDS_AND_TYPES)}
      </div>
    </Form>
  );
}
