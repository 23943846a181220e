import { isoTime } from "../../machine/clock.js";
import * as roster from "../../projections/roster.js";
import { isForgotten } from "../agents/agent-view.js";
import { catchUpOnConflicts } from "../changes/keep-up.js";
import { TEXT } from "../input/fields.js";
import { parseMoment } from "../input/time.js";
import { positionAt } from "../log/position-at.js";
import { EVERYTHING } from "../log/prefilter.js";
import { collect } from "../log/scan.js";
import { query } from "../operation.js";
import { Dependencies } from "../owed/dependencies.js";
import { filterInSteps, type Steps } from "../steps.js";
import { type Digest, digestsOf } from "./digest.js";
import type { Need } from "./need.js";
import { needView, openNeeds } from "./needs.js";

/** However long the director has been away, the overview comes at once. */
const MOST_EVENTS = 20_000;

export interface Overview {
  /** No agent has ever joined. */
  empty: boolean;
  needs: Need[];
  /** Where the digest starts. Null if that is the log's beginning. */
  since: string | null;
  repositories: Digest[];
  /** Agents that have been offline for a week and could be retired. */
  long_offline: number;
  /** Pass this as `after` next time. */
  position: number;
}

export const overview = query({
  name: "overview",
  description:
    "What needs the director, and what has happened after a position or a time, by repository. Marks nothing.",
  access: "director",
  openTo: ["reader"],
  fields: { after: { type: "integer", minimum: 0 }, since: { ...TEXT, description: "A time, or how long ago" } },
  settles: true,
  isPassive: true,
  prepare: catchUpOnConflicts,

  *run(input, context): Steps<Overview> {
    const { tables, log } = context;
    const position = log.head().seq;
    const from = input.since === undefined ? undefined : isoTime(parseMoment("since", input.since, context.now));
    const after = from === undefined ? (input.after ?? 0) : yield* positionAt(from, log);
    const start = Math.max(after > position ? 0 : after, position - MOST_EVENTS);
    const agents = roster.all(tables);
    const dependencies = new Dependencies(context);
    const needs = (yield* openNeeds(dependencies, context)).map(needView);
    const events = yield* collect(log, { after: start, upto: position }, EVERYTHING, () => true);
    const forgotten = yield* filterInSteps(agents, (agent) => !agent.is_retired && isForgotten(agent, context));
    return {
      empty: agents.length === 0 && needs.length === 0,
      needs,
      since: log.at(start)?.time ?? null,
      repositories: yield* digestsOf(events, agents, dependencies, context),
      long_offline: forgotten.length,
      position,
    };
  },
});
