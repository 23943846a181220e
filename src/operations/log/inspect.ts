import type { LoggedEvent } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import * as reservations from "../../projections/reservations.js";
import * as threads from "../../projections/threads.js";
import { type AgentView, agentView } from "../agents/agent-view.js";
import { type FileStory, storyOfFile } from "../changes/story.js";
import type { QueryContext } from "../context.js";
import { type ReservationView, reservationView } from "../files/reservation-view.js";
import { FLAG, TEXT } from "../input/fields.js";
import { messageAt, threadSeqOf } from "../mail/message.js";
import { type MessageView, viewOf } from "../mail/message-view.js";
import { type Progress, progressOf } from "../mail/receipt-view.js";
import { query } from "../operation.js";
import { filterInSteps, type Steps, weightOfLists } from "../steps.js";
import { type EventView, eventView, maySee } from "./event-view.js";
import { eventViews } from "./event-views.js";
import { findEvent, requireEvent, reservationIn } from "./find-event.js";
import { historyOfMessages } from "./message-history.js";
import { anyOf, concerning, mentioning } from "./prefilter.js";
import { collect } from "./scan.js";

export interface Inspection {
  event: EventView;
  message?: MessageView & Progress;
  agent?: AgentView;
  file?: FileStory;
  /** Null once it has ended. */
  reservation?: ReservationView | null;
  /** The other events that are about it, oldest first. */
  history: EventView[];
  /** An agent's or a file's history is longer, and `log` has the start. */
  history_truncated?: true;
}

export const inspect = query({
  name: "inspect",
  description: "The story of a message, thread, agent, reservation, file or other event. Marks nothing.",
  access: "anyone",
  openTo: ["session", "account", "reader"],
  fields: { id: TEXT, thread: FLAG },
  required: ["id"],
  usesPlace: () => "any",
  surveys: ({ id }) => ({ paths: id.includes("\0") ? [] : [id] }),
  isPassive: true,

  *run({ id, thread }, context): Steps<Inspection> {
    const { tables, log } = context;
    const { file, events = [] } = findEvent(id, context) ? {} : yield* storyOfFile(id, context);
    const first = events.findLast((event) => maySee(event, context));
    if (first && file) {
      const isCut = events.length === LIMITS.pageItems;
      return { ...(yield* story(first, events, context)), file, ...(isCut && { history_truncated: true }) };
    }
    const found = requireEvent(id, context, "the path of a file that an agent has changed or reserved, ");
    const event = thread && found.type === "message.sent" ? messageAt(threadSeqOf(found), context) : found;

    if (event.type === "message.sent") {
      // A thread's id is that of its first message.
      const seqs = event.data.thread_seq ? [event.seq] : threads.seqsOfThread(tables, event.seq);
      const message = { ...viewOf(event, context), ...progressOf(event, context) };
      return { ...(yield* story(event, yield* historyOfMessages(seqs, context), context)), message };
    }
    if (event.type === "agent.registered") {
      const agent = agentView(event.id, context);
      const stretch = { after: 0, upto: log.head().seq, isNewestFirst: true };
      const history = yield* collect(log, stretch, concerning(event.id), () => true, LIMITS.pageItems);
      return {
        ...(yield* story(event, history, context)),
        agent,
        ...(history.length === LIMITS.pageItems && { history_truncated: true }),
      };
    }
    const granted = reservationIn(event, id);
    if (granted && event.type === "reservation.granted") {
      const live = reservations.byId(tables, granted.id);
      const reservation = live ? reservationView(live, context) : null;
      const queued = log.at(event.data.queued_seq ?? 0);
      const later = yield* laterThan(event, granted.id, context);
      return { ...(yield* story(event, [...(queued ? [queued] : []), ...later], context)), reservation };
    }
    return yield* story(event, yield* laterThan(event, event.id, context), context);
  },
});

function* story(
  event: LoggedEvent,
  others: LoggedEvent[],
  context: QueryContext,
): Steps<Pick<Inspection, "event" | "history">> {
  const ordered = others
    .toSorted((left, right) => left.seq - right.seq)
    .filter(({ seq }, index, all) => seq !== event.seq && seq !== all[index - 1]?.seq);
  const visible = yield* filterInSteps(
    ordered,
    (other) => maySee(other, context),
    (other) => 1 + weightOfLists(other),
  );
  return { event: eventView(event, context), history: yield* eventViews(visible, context) };
}

/** Events refer to others by id, or by position. */
function laterThan({ seq }: LoggedEvent, id: string, { log }: QueryContext): Steps<LoggedEvent[]> {
  const refers = ({ type, data }: LoggedEvent): boolean =>
    (type !== "message.sent" && JSON.stringify(data).includes(id)) ||
    ("queued_seq" in data && data.queued_seq === seq) ||
    (type === "content.redacted" && data.seqs.includes(seq));
  return collect(log, { after: seq, upto: log.head().seq }, anyOf(mentioning(id), mentioning(String(seq))), refers);
}
