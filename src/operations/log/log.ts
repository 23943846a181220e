import { PostbookError, quoted } from "../../errors.js";
import { EVENT_VERSIONS, type EventType } from "../../events/catalog.js";
import type { LoggedEvent } from "../../events/event.js";
import type { LogReader } from "../../events/log.js";
import { requireAgent } from "../agents/names.js";
import { PAGE_SIZE, TEXT } from "../input/fields.js";
import { parseMoment } from "../input/time.js";
import { query } from "../operation.js";
import { concerns, type EventView, eventView, matchesType, maySee } from "./event-view.js";
import { requireProjection } from "./replay.js";

const DEFAULT_LIMIT = 50;
const BATCH_EVENTS = 500;

export interface LogPage {
  /** Oldest first. */
  events: EventView[];
  /** Pass this as `after` to get what follows. */
  position: number;
  /** More events match: earlier ones, or with `after` later ones. */
  more: boolean;
}

export const log = query({
  name: "log",
  description: "The latest events, or those after a position.",
  access: "anyone",
  isPassive: true,
  fields: {
    type: TEXT,
    projection: TEXT,
    agent: TEXT,
    since: TEXT,
    after: { type: "integer", minimum: 0 },
    limit: PAGE_SIZE,
  },

  run({ type, projection, agent, since, after, limit = DEFAULT_LIMIT }, context): LogPage {
    const wantedType = type === undefined ? undefined : requireType(type);
    const applied = projection === undefined ? undefined : requireProjection(projection).apply;
    const agentId = agent === undefined ? undefined : requireAgent(context.tables, agent).id;
    const earliest = since === undefined ? 0 : parseMoment("since", since, context.now);

    const found: LoggedEvent[] = [];
    for (const event of walk(context.log, after)) {
      const matches =
        (wantedType === undefined || matchesType(event.type, wantedType)) &&
        (applied === undefined || event.type in applied) &&
        (agentId === undefined || concerns(event, agentId)) &&
        Date.parse(event.time) >= earliest;
      if (matches && maySee(event, context) && found.push(event) > limit) break;
    }
    const more = found.length > limit;
    const page = found.slice(0, limit).sort((left, right) => left.seq - right.seq);
    return {
      events: page.map((event) => eventView(event, context)),
      position: more && after !== undefined ? (page.at(-1) as LoggedEvent).seq : context.log.head().seq,
      more,
    };
  },
});

/** Forwards from a position, or without one backwards from the head. */
function* walk(events: LogReader, after: number | undefined): Generator<LoggedEvent> {
  let position = after ?? Number.MAX_SAFE_INTEGER;
  for (;;) {
    const batch = after === undefined ? events.before(position, BATCH_EVENTS) : events.after(position, BATCH_EVENTS);
    if (batch.length === 0) return;
    yield* batch;
    position = (batch.at(-1) as LoggedEvent).seq;
  }
}

function requireType(raw: string): string {
  const wanted = raw.trim().toLowerCase();
  const types = Object.keys(EVENT_VERSIONS) as EventType[];
  if (types.some((type) => matchesType(type, wanted))) return wanted;
  throw new PostbookError(
    "invalid_input",
    `No event has the type ${quoted(raw)}.`,
    `Give one of these, or its first word: ${types.join(", ")}.`,
  );
}
