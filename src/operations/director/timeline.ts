import type { MessageType } from "../../events/catalog.js";
import { type LoggedEvent, ofType } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import { requireAgent } from "../agents/names.js";
import type { QueryContext } from "../context.js";
import { MOMENT, PAGE_SIZE } from "../input/fields.js";
import { eventViews } from "../log/event-views.js";
import { FILTERS, prefilterFor, testsFor } from "../log/filter.js";
import { momentAt } from "../log/position-at.js";
import { collect, type Stretch } from "../log/scan.js";
import { summaryOf } from "../mail/message-view.js";
import { query } from "../operation.js";
import { mapInSteps, type Steps, weightOfLists, weightOfText } from "../steps.js";
import { type Span, spansBetween } from "./spans.js";

const DEFAULT_EVENTS = 300;

export interface Timeline {
  /** Every event of the stretch that passes the filters, oldest first, without its text. */
  events: { id: string; seq: number; time: string; type: string; actor: string; summary: string }[];
  messages: { id: string; seq: number; from: string; to: string[]; type: MessageType; subject: string }[];
  reservations: Span[];
  head: number;
  /** The one that `around` means. */
  position?: number;
  has_earlier: boolean;
  has_later: boolean;
}

export const timeline = query({
  name: "timeline",
  description:
    "A stretch of the log for drawing: the latest events, or those before a position, or around a position or a time.",
  access: "director",
  openTo: ["reader"],
  fields: {
    before: { type: "integer", minimum: 2 },
    around: MOMENT,
    agent: FILTERS.agent,
    type: FILTERS.type,
    limit: PAGE_SIZE,
  },
  isPassive: true,

  *run({ before = Number.MAX_SAFE_INTEGER, around, limit = DEFAULT_EVENTS, ...filters }, context): Steps<Timeline> {
    const { tables, log } = context;
    const name = (agent: string): string => roster.nameOf(tables, agent);
    const head = log.head().seq;
    const middle = around ? (yield* momentAt(String(around), log, context.now)).position : Math.min(before - 1, head);
    const earlier = yield* matching({ after: 0, upto: middle, isNewestFirst: true }, filters, limit + 1, context);
    const later = yield* matching({ after: middle, upto: head }, filters, limit + 1, context);
    const laterCount = around ? Math.min(later.length, Math.max(limit >> 1, limit - earlier.length)) : 0;
    const events = [...earlier.slice(0, limit - laterCount).reverse(), ...later.slice(0, laterCount)];

    const holder = filters.agent && requireAgent(tables, filters.agent).id;
    const spans = events[0] ? yield* spansBetween(events[0].seq, (events.at(-1) as LoggedEvent).seq, context) : [];
    return {
      events: (yield* eventViews(events, context)).map(({ id, seq, time, type, actor_name: actor, summary }) => ({
        id,
        seq,
        time,
        type,
        actor,
        summary,
      })),
      messages: yield* mapInSteps(
        ofType(events, "message.sent"),
        (event) => {
          const { id, seq, from, type, subject } = summaryOf(event, context);
          return { id, seq, from, to: event.data.recipients.map(name), type, subject };
        },
        (event) => weightOfText(event.seq, context) + weightOfLists(event),
      ),
      reservations: spans
        .filter(({ agent }) => !holder || agent === holder)
        .map((span) => ({ ...span, agent: name(span.agent) })),
      head,
      ...(around && { position: middle }),
      has_earlier: earlier.length > limit - laterCount,
      has_later: later.length > laterCount,
    };
  },
});

function matching(
  stretch: Stretch,
  filters: { agent?: string; type?: string },
  limit: number,
  context: QueryContext,
): Steps<LoggedEvent[]> {
  const tests = testsFor(filters, context);
  return collect(
    context.log,
    stretch,
    prefilterFor(filters, context),
    (event) => tests.every((test) => test(event)),
    limit,
  );
}
