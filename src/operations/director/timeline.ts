import { decodeTime } from "ulid";
import type { MessageType } from "../../events/catalog.js";
import { type LoggedEvent, ofType } from "../../events/event.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import type { QueryContext } from "../context.js";
import { PAGE_SIZE } from "../input/fields.js";
import { summaryOf } from "../mail/message-view.js";
import { query } from "../operation.js";
import { mapInSteps, type Steps, weightOfLists, weightOfText } from "../steps.js";

const DEFAULT_EVENTS = 300;

export interface Span {
  id: string;
  agent: string;
  path: string;
  /** Null where that is outside this stretch of the log. */
  from_seq: number | null;
  to_seq: number | null;
}

export interface Timeline {
  /** Every event of the stretch, oldest first, without its text. */
  events: { seq: number; time: string; type: string; actor: string }[];
  messages: { id: string; seq: number; from: string; to: string[]; type: MessageType; subject: string }[];
  reservations: Span[];
  head: number;
}

export const timeline = query({
  name: "timeline",
  description: "A stretch of the log for drawing: the latest events, or those before a position.",
  access: "director",
  openTo: ["reader"],
  fields: { before: { type: "integer", minimum: 2 }, limit: PAGE_SIZE },
  isPassive: true,

  *run({ before = Number.MAX_SAFE_INTEGER, limit = DEFAULT_EVENTS }, context): Steps<Timeline> {
    const { tables, log } = context;
    const name = (agent: string): string => roster.nameOf(tables, agent);
    const events = log.before(before, limit).reverse();
    const head = log.head().seq;
    const spans = spansOf(events, context).map((span) => ({ ...span, agent: name(span.agent) }));
    return {
      events: events.map(({ seq, time, type, actor }) => ({ seq, time, type, actor: name(actor) })),
      messages: yield* mapInSteps(
        ofType(events, "message.sent"),
        (event) => {
          const { id, seq, from, type, subject } = summaryOf(event, context);
          return { id, seq, from, to: event.data.recipients.map(name), type, subject };
        },
        (event) => weightOfText(event.seq, context) + weightOfLists(event),
      ),
      reservations: spans,
      head,
    };
  },
});

function spansOf(events: LoggedEvent[], { tables }: QueryContext): Span[] {
  const open = new Map<string, Span>();
  const spans: Span[] = [];
  const begin = (id: string, agent: string, path: string, from_seq: number | null): Span => {
    const span = open.get(id) ?? { id, agent, path, from_seq, to_seq: null };
    if (!open.has(id)) spans.push(span);
    open.set(id, span);
    return span;
  };
  const end = (id: string, agent: string, path: string, seq: number): void => {
    begin(id, agent, path, null).to_seq = seq;
    open.delete(id);
  };
  for (const { seq, type, data } of events) {
    if (type === "reservation.granted") for (const { id, path } of data.leases) begin(id, data.agent, path, seq);
    if (type === "reservation.ended") for (const { id, path } of data.leases) end(id, data.agent, path, seq);
    if (type !== "reservation.moved") continue;
    end(data.id, data.from, data.path, seq);
    begin(data.id, data.agent, data.path, seq);
  }
  // A reservation that no event here touches is known only if it is still held. Its id says when it began.
  const lastTime = Math.max(...events.map(({ time }) => Date.parse(time)));
  const lastSeq = events.at(-1)?.seq ?? 0;
  const touched = new Set(spans.map(({ id }) => id));
  for (const { id, agent, path, active_seq } of reservations.all(tables)) {
    if (!touched.has(id) && (active_seq <= lastSeq || decodeTime(id) <= lastTime)) begin(id, agent, path, null);
  }
  return spans;
}
