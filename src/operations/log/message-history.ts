import type { LoggedEvent } from "../../events/event.js";
import type { Context } from "../context.js";
import { type Message, messageAt, recipientsOf } from "../mail/message.js";
import { mapInSteps, type Steps, weightOfLists } from "../steps.js";
import { messageSeqsOf } from "./event-view.js";
import { allOf, anyOf, byAnyOf, referringTo, typeStarting } from "./prefilter.js";
import { collect } from "./scan.js";

const MOST_WAKE_EVENTS = 100;

/** These messages, and what is about them: answers, receipts, moved reservations and wakes. It takes one pass. */
export function* historyOfMessages(seqs: number[], context: Context): Steps<LoggedEvent[]> {
  const { log } = context;
  const stretch = { after: seqs[0] as number, upto: log.head().seq };
  const messages = yield* mapInSteps(seqs, (seq) => messageAt(seq, context));
  const wakes = new Wakes();
  yield* mapInSteps(messages, (message) => wakes.expect(message.seq, recipientsOf(message, context)), weightOfLists);

  const wanted = new Set(seqs);
  const isAbout = (event: LoggedEvent): boolean =>
    event.type === "message.sent"
      ? wanted.has(event.data.reply_to_seq ?? 0) || wanted.has(event.data.answers_seq ?? 0)
      : messageSeqsOf(event).some((seq) => wanted.has(seq));
  const isMove = firstMovesAfter(messages);
  const prefilter = anyOf(
    typeStarting("reservation.moved"),
    allOf(typeStarting("wake."), byAnyOf(wakes.recipients())),
    referringTo(seqs),
  );
  const others = yield* collect(
    log,
    stretch,
    prefilter,
    (event) => wakes.follow(event) || isMove(event) || isAbout(event),
  );
  return [...messages, ...others];
}

/** Shown events in order, it picks the first move of each reservation after a handoff has offered it. */
function firstMovesAfter(messages: Message[]): (event: LoggedEvent) => boolean {
  const offers = new Map<string, number[]>();
  for (const { seq, data } of messages)
    for (const { id } of data.reservations ?? []) offers.set(id, [...(offers.get(id) ?? []), seq]);
  return ({ seq, type, data }) => {
    if (type !== "reservation.moved") return false;
    const before = offers.get(data.id) ?? [];
    const later = before.filter((offer) => offer > seq);
    offers.set(data.id, later);
    return later.length < before.length;
  };
}

/** Picks the attempts to tell each recipient, until one was confirmed or given up, or the message was read. */
class Wakes {
  /** For each recipient, the messages that it has yet to hear of, oldest first, with the wake events since. */
  private readonly untold = new Map<string, Map<number, number>>();

  expect(seq: number, recipients: string[]): void {
    for (const agent of recipients) this.untold.set(agent, (this.untold.get(agent) ?? new Map()).set(seq, 0));
  }

  recipients(): string[] {
    return [...this.untold.keys()];
  }

  /** It must be shown events in order. */
  follow(event: LoggedEvent): boolean {
    const untold = this.untold.get(event.actor);
    if (event.type === "message.read" || event.type === "message.acknowledged")
      for (const seq of event.data.message_seqs) untold?.delete(seq);
    if (!untold || !event.type.startsWith("wake.")) return false;

    const isLast = event.type === "wake.confirmed" || (event.type === "wake.failed" && event.data.is_final);
    let isWanted = false;
    for (const [seq, seen] of untold) {
      if (seq > event.seq) break;
      const isCovered = !("upto_seq" in event.data) || event.data.upto_seq >= seq;
      isWanted ||= isCovered;
      if ((isCovered && isLast) || seen + 1 === MOST_WAKE_EVENTS) untold.delete(seq);
      else untold.set(seq, seen + 1);
    }
    return isWanted;
  }
}
