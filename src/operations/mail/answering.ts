import { PostbookError } from "../../errors.js";
import { type Outcome, SYSTEM } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as held from "../../projections/held.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import type { Context, DecisionContext } from "../context.js";
import { withdrawInvitations } from "../work/invite.js";
import { giveBack, isTaken } from "../work/takers.js";
import { askerOf, type Message, messageAt, threadSeqOf } from "./message.js";
import { acknowledge, advance, markRead } from "./receipts.js";

/** A message in the making that follows another. */
export interface Response {
  id: string;
  parent: Message;
  recipients: string[];
  outcome: Outcome | undefined;
  /** For a cancellation, whose work it ends. */
  cancels: string[] | undefined;
}

/** What a response does besides being delivered: the work it closes, and the receipts it settles. */
export function effectsOf(response: Response, context: DecisionContext): { answersSeq?: number; drafts: Draft[] } {
  const { id, parent, outcome } = response;
  const cancelled = response.cancels ? workToCancel(response, context).map((work) => advance(work, "cancelled")) : [];
  const answered = outcome === "done" || outcome === "decline" ? workToAnswer(response, context) : undefined;
  const declined = offerDeclined(response, answered, context);
  if (declined) {
    const own = context.actor.id;
    const invitations = withdrawInvitations(({ agent, offer_seq }) => agent === own && offer_seq === declined, context);
    return { drafts: [...acknowledge([parent], context), ...invitations, giveBack(declined, own, "declined")] };
  }

  const parentWork = threads.workFor(context.tables, parent.seq, context.actor.id);
  const staysPending = parentWork?.status === "pending" && answered?.message_seq !== parent.seq;
  const settled = [...(staysPending ? [] : [parent]), ...(answered ? [messageAt(answered.message_seq, context)] : [])];
  return {
    ...(answered && { answersSeq: answered.message_seq }),
    drafts: [
      ...(staysPending ? markRead.decide([parent.seq], context) : []),
      ...acknowledge(settled, context),
      ...(answered ? [advance(answered, closingStatus(answered, outcome), id)] : []),
      ...cancelled,
    ],
  };
}

/** To decline an offer closes nothing. Only its taker can finish it, or it could be done twice. */
function offerDeclined(
  { parent, outcome }: Response,
  answered: threads.Work | undefined,
  context: Context,
): number | undefined {
  if (answered) return outcome === "decline" && isTaken(answered, context) ? answered.message_seq : undefined;
  const { tables, actor } = context;
  const [work] = held.bySeq(tables, parent.seq)?.is_offer ? threads.workOf(tables, parent.seq) : [];
  if (!work || work.sender === actor.id || work.recipient === actor.id) return undefined;
  if (outcome === "decline") return work.status === "offered" ? parent.seq : undefined;
  if (outcome !== "done") return undefined;
  const isOffered = work.status === "offered";
  throw new PostbookError(
    "forbidden",
    `This ${work.type} is not yours: ${isOffered ? "it is on offer" : work.recipient === SYSTEM ? `it is ${work.status}` : `it has passed to ${roster.nameOf(tables, work.recipient)}`}. Nothing was sent.`,
    isOffered ? "Take it first." : "To say what you have done, reply with the outcome progress.",
  );
}

function closingStatus({ type }: threads.Work, outcome: Outcome | undefined): "declined" | "answered" | "done" {
  if (outcome === "decline") return "declined";
  return type === "request" ? "answered" : "done";
}

/** The parent's own work, or else the latest in its thread. */
function workToAnswer({ parent, recipients }: Response, context: Context): threads.Work | undefined {
  const { tables, actor } = context;
  const work = threads.isWork(parent.data)
    ? threads.workFor(tables, parent.seq, actor.id)
    : threads.latestUnanswered(tables, threadSeqOf(parent), actor.id);
  if (!work || !threads.awaitsAnswer(work)) return undefined;
  if (recipients.includes(work.sender)) return work;
  const sender = roster.nameOf(context.tables, work.sender);
  throw new PostbookError(
    "invalid_input",
    `This would close ${sender}'s ${work.type} without reaching ${sender}.`,
    `Reply to ${threads.shortId(messageAt(work.message_seq, context).id)} itself, or send this as a plain note.`,
  );
}

function workToCancel({ parent, cancels: recipients = [] }: Response, context: Context): threads.Work[] {
  const isDirector = context.actor.kind === "director";
  if (threads.isWork(parent.data) && askerOf(parent, context) !== context.actor.id && !isDirector) {
    throw new PostbookError(
      "forbidden",
      `Only its sender or the director cancels a ${parent.data.type}.`,
      "To turn it down, reply with the outcome decline.",
    );
  }
  const { tables, actor } = context;
  const latestWith = (recipient: string): number =>
    threads.latestOpen(tables, threadSeqOf(parent), actor.id, recipient)?.message_seq ?? 0;
  return threads
    .workOf(tables, threads.isWork(parent.data) ? parent.seq : Math.max(0, ...recipients.map(latestWith)))
    .filter(
      (work) =>
        (isDirector || work.sender === actor.id) && recipients.includes(work.recipient) && threads.isUnsettled(work),
    );
}
