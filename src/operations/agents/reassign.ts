import { PostbookError } from "../../errors.js";
import { type Draft, type LoggedEvent, ofType } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import { count } from "../../phrases.js";
import * as inbox from "../../projections/inbox.js";
import * as offers from "../../projections/offers.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import { isSealed } from "../../sealed/address.js";
import { requireAsSeen } from "../as-seen.js";
import { passChanges } from "../changes/pass-on.js";
import type { Context } from "../context.js";
import { queuedRequests } from "../files/conflicts.js";
import { dequeue } from "../files/grants.js";
import { moveReservations } from "../files/handover.js";
import { TEXT } from "../input/fields.js";
import { findMessages, type Message, messageAt, threadSeqOf } from "../mail/message.js";
import { notice } from "../mail/notice.js";
import { command } from "../operation.js";
import { PIECE_AS_SEEN, requirePieceAsSeen } from "../work/piece-as-seen.js";
import { reassignPiece } from "../work/reassign-piece.js";
import { refuseRetired, requireAgent, tidyName } from "./names.js";

export interface Reassigned {
  from: string;
  to: string;
  /** Unread mail and open work, on both sides. */
  messages: number;
  reservations: string[];
  /** If one piece of work was named. */
  id?: string;
}

export const reassign = command({
  name: "reassign",
  description:
    "Move an agent's unread mail, open work, reservations and uncommitted changes to another. With an id as from, move that work alone.",
  access: "director",
  fields: {
    from: TEXT,
    to: TEXT,
    ...PIECE_AS_SEEN,
    if_owed: { type: "integer", minimum: 0, description: "For an agent: only if it still owes this many answers" },
  },
  required: ["from", "to"],
  settles: true,

  decide(input, context, earlier = []): Draft[] {
    const { tables } = context;
    const piece = pieceNamed(input.from, context);
    if (piece) {
      const heir = requireAgent(tables, input.to);
      refuseRetired(heir.id, tables);
      requirePieceAsSeen(piece, input, context);
      return reassignPiece(piece, heir, context);
    }
    const [former, heir] = [requireAgent(tables, input.from), requireAgent(tables, input.to)];
    if (former.id === heir.id)
      throw new PostbookError("invalid_input", `Both are ${heir.name}.`, "Name the agent that is to take over.");
    refuseRetired(heir.id, context.tables);

    if (input.if_owed !== undefined && earlier.length === 0) {
      const owed = threads.owedBy(tables, former.id).length;
      requireAsSeen(input.if_owed, owed, `${former.name} has ${count(owed, "piece")} of open work now`);
    }

    const { message_seqs, sent_seqs } = nextToMove(former.id, context);
    const seqs = [...message_seqs, ...sent_seqs];
    // Work that has yet to reach the one does not show itself to the other either.
    const seen = [...message_seqs.filter((seq) => inbox.receipt(tables, former.id, seq)), ...sent_seqs];
    const thread_seqs = [...new Set(seen.map((seq) => threadSeqOf(messageAt(seq, context))))];
    const held = reservations.heldBy(tables, former.id);
    const passed = passChanges(former.id, heir.id, context);
    if (earlier.length + seqs.length + held.length + passed.length === 0) return [];

    const [isFirst, isLast] = [earlier.length === 0, seqs.length < LIMITS.messagesInCommit];
    const reserved = ofType(earlier, "reservation.moved").length + held.length;
    const moved = `${count(messagesIn(earlier) + seqs.length, "message")} and ${count(reserved, "reservation")}`;
    const others = (): string[] =>
      threads
        .partnersOf(tables, former.id)
        .filter((agent) => ![former.id, heir.id, context.actor.id].includes(agent) && !isSealed(agent));
    const subject = `${heir.name} takes over from ${former.name}`;
    const toHeir = `The director has moved ${moved} from ${former.name} to you. Read each thread, and carry on.`;
    const toOthers = `The director has moved ${former.name}'s open work to ${heir.name}. Its ids are the same.`;
    return [
      { type: "message.reassigned", data: { from: former.id, agent: heir.id, message_seqs, sent_seqs, thread_seqs } },
      ...moveReservations(held, heir, context),
      ...passed,
      ...queuedRequests(context).flatMap((entry) => (entry.data.agent === former.id ? dequeue(entry, "revoked") : [])),
      ...(isLast ? [notice("reassigned", [heir.id], subject, toHeir)] : []),
      ...(isFirst ? [notice("reassigned", [former.id, ...others()], subject, toOthers)] : []),
    ];
  },

  parts: {
    isFull: (events) => messagesIn(events) >= LIMITS.messagesInCommit,
    join: (results: Reassigned[]): Reassigned => ({
      ...(results[0] as Reassigned),
      messages: results.reduce((sum, { messages }) => sum + messages, 0),
      reservations: results.flatMap((result) => result.reservations),
    }),
  },

  result(events, { from, to }, context): Reassigned {
    const { tables } = context;
    const piece = pieceNamed(from, context);
    return {
      from: piece ? threads.shortId(piece.id) : requireAgent(tables, from).name,
      to: requireAgent(tables, to).name,
      messages: piece ? 1 : messagesIn(events),
      reservations: ofType(events, "reservation.moved").map(({ data }) => data.path),
      ...(piece && { id: piece.id }),
    };
  },
});

/** A name comes before an id. */
function pieceNamed(from: string, context: Context): Message | undefined {
  return roster.idOf(context.tables, tidyName(from)) ? undefined : findMessages(from, context)[0];
}

function messagesIn(events: LoggedEvent[]): number {
  return ofType(events, "message.reassigned").reduce(
    (sum, { data }) => sum + data.message_seqs.length + data.sent_seqs.length,
    0,
  );
}

/** One commit's worth of what an agent has received and of what it has asked for, or else all that is left. */
function nextToMove(agent: string, context: Context): { message_seqs: number[]; sent_seqs: number[] } {
  const { tables } = context;
  const limit = LIMITS.messagesInCommit;
  const unread: number[] = [];
  for (let page = inbox.list(tables, agent, "unread", limit); page.length > 0 && unread.length < limit; ) {
    // Postbook's notices were about the agent itself, and would mislead another.
    for (const { message_seq } of page) if (!messageAt(message_seq, context).data.notice) unread.push(message_seq);
    page = inbox.list(tables, agent, "unread", limit, page.at(-1));
  }
  const workOn = (side: "sender" | "recipient"): number[] => [
    ...threads.openSeqs(tables, side, agent, limit),
    ...threads.undelivered(tables, side, agent, limit).map(({ message_seq }) => message_seq),
  ];
  return {
    message_seqs: [...new Set([...unread, ...workOn("recipient"), ...offers.naming(tables, agent, limit)])],
    sent_seqs: [...new Set(workOn("sender"))],
  };
}
