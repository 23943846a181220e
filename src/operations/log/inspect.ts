import type { LoggedEvent } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import * as inbox from "../../projections/inbox.js";
import * as reservations from "../../projections/reservations.js";
import * as threads from "../../projections/threads.js";
import { type AgentView, agentView } from "../agents/agent-view.js";
import type { QueryContext } from "../context.js";
import { type ReservationView, reservationView } from "../files/reservation-view.js";
import { FLAG, TEXT } from "../input/fields.js";
import { type Message, messageAt, recipientsOf, threadSeqOf } from "../mail/message.js";
import { type MessageView, viewOf } from "../mail/message-view.js";
import { type Progress, progressOf } from "../mail/receipt-view.js";
import { query } from "../operation.js";
import { type EventView, eventView, maySee, messageSeqsOf } from "./event-view.js";
import { requireEvent, reservationIn } from "./find-event.js";

const MOST_WAKE_EVENTS = 100;

export interface Inspection {
  event: EventView;
  message?: MessageView & Progress;
  agent?: AgentView;
  /** Null once it has ended. */
  reservation?: ReservationView | null;
  /** The other events that are about it, oldest first. */
  history: EventView[];
  /** An agent's history is longer, and `log` has the start. */
  history_truncated?: true;
}

export const inspect = query({
  name: "inspect",
  description: "The story of a message, thread, agent, reservation or other event. Marks nothing.",
  access: "anyone",
  openTo: ["session", "account", "reader"],
  fields: { id: TEXT, thread: FLAG },
  required: ["id"],
  isPassive: true,

  run({ id, thread }, context): Inspection {
    const { tables, log } = context;
    const found = requireEvent(id, context);
    const event = thread && found.type === "message.sent" ? messageAt(threadSeqOf(found), context) : found;
    const told = (history: LoggedEvent[]): Pick<Inspection, "event" | "history"> => ({
      event: eventView(event, context),
      history: [...new Map(history.map((other) => [other.seq, other])).values()]
        .filter((other) => other.seq !== event.seq && maySee(other, context))
        .sort((left, right) => left.seq - right.seq)
        .map((other) => eventView(other, context)),
    });

    if (event.type === "message.sent") {
      // A thread's id is that of its first message.
      const seqs = event.data.thread_seq ? [event.seq] : threads.seqsOfThread(tables, event.seq);
      const history = historyOf(
        seqs.map((seq) => messageAt(seq, context)),
        context,
      );
      return { ...told(history), message: { ...viewOf(event, context), ...progressOf(event, context) } };
    }
    if (event.type === "agent.registered") {
      const history = log.concerning(event.id, LIMITS.pageItems);
      return {
        ...told(history),
        agent: agentView(event.id, context),
        ...(history.length === LIMITS.pageItems && { history_truncated: true }),
      };
    }
    const reservation = reservationIn(event, id);
    if (reservation && event.type === "reservation.granted") {
      const live = reservations.byId(tables, reservation.id);
      const queued = log.at(event.data.queued_seq ?? 0);
      return {
        ...told([...(queued ? [queued] : []), ...laterThan(event, reservation.id, context)]),
        reservation: live ? reservationView(live, context) : null,
      };
    }
    return told(laterThan(event, event.id, context));
  },
});

/** Events refer to others by id, or by position. */
function laterThan({ seq }: LoggedEvent, id: string, { log }: QueryContext): LoggedEvent[] {
  const refers = ({ type, data }: LoggedEvent): boolean =>
    ("queued_seq" in data && data.queued_seq === seq) || (type === "content.redacted" && data.seqs.includes(seq));
  return [
    ...log.mentioning(id, seq).filter(({ type }) => type !== "message.sent"),
    ...log.mentioning(String(seq), seq).filter(refers),
  ];
}

function historyOf(messages: Message[], context: QueryContext): LoggedEvent[] {
  const { log } = context;
  return messages.flatMap((message) => {
    const { seq } = message;
    const isAbout = (event: LoggedEvent): boolean =>
      event.type === "message.sent"
        ? event.data.reply_to_seq === seq || event.data.answers_seq === seq
        : messageSeqsOf(event).includes(seq);
    const moves = (message.data.reservations ?? []).flatMap(
      ({ id }) => log.mentioning(id, seq).find(({ type }) => type === "reservation.moved") ?? [],
    );
    return [
      message,
      ...log.mentioning(String(seq), seq).filter(isAbout),
      ...moves,
      ...recipientsOf(message, context).flatMap((agent) => wakesFor(message, agent, context)),
    ];
  });
}

/** The attempts to tell one recipient, until one was confirmed or given up, or the message was read. */
function wakesFor({ seq }: Message, agent: string, { tables, log }: QueryContext): LoggedEvent[] {
  const readAt = inbox.receipt(tables, agent, seq)?.read_at;
  const wakes: LoggedEvent[] = [];
  for (const event of log.ofKindBy("wake", agent, seq, MOST_WAKE_EVENTS)) {
    if (readAt && event.time > readAt) break;
    if ("upto_seq" in event.data && event.data.upto_seq < seq) continue;
    wakes.push(event);
    if (event.type === "wake.confirmed" || (event.type === "wake.failed" && event.data.is_final)) break;
  }
  return wakes;
}
