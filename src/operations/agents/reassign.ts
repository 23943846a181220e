import { PostbookError } from "../../errors.js";
import { type Draft, ofType } from "../../events/event.js";
import { count } from "../../phrases.js";
import * as inbox from "../../projections/inbox.js";
import * as reservations from "../../projections/reservations.js";
import * as threads from "../../projections/threads.js";
import { isSealed } from "../../sealed/address.js";
import { queuedRequests } from "../files/conflicts.js";
import { dequeue } from "../files/grants.js";
import { moveReservations } from "../files/handover.js";
import { TEXT } from "../input/fields.js";
import { messageAt, threadSeqOf } from "../mail/message.js";
import { notice } from "../mail/notice.js";
import { command } from "../operation.js";
import { refuseRetired, requireAgent } from "./names.js";

export interface Reassigned {
  from: string;
  to: string;
  /** Unread mail and open work, on both sides. */
  messages: number;
  reservations: string[];
}

export const reassign = command({
  name: "reassign",
  description: "Move an agent's unread mail, open work and reservations to another.",
  access: "director",
  fields: { from: TEXT, to: TEXT },
  required: ["from", "to"],
  settles: true,

  decide(input, context): Draft[] {
    const { tables } = context;
    const [former, heir] = [requireAgent(tables, input.from), requireAgent(tables, input.to)];
    if (former.id === heir.id)
      throw new PostbookError("invalid_input", `Both are ${heir.name}.`, "Name the agent that is to take over.");
    refuseRetired(heir.id, context.tables);

    const work = threads.openWork(tables, former.id, -1);
    const seqsOf = (items: { message_seq: number }[]): number[] => [
      ...new Set(items.map(({ message_seq }) => message_seq)),
    ];
    // Postbook's notices were about the agent itself, and would mislead another.
    const unread = inbox
      .list(tables, former.id, "unread", -1)
      .filter(({ message_seq }) => !messageAt(message_seq, context).data.notice);
    const message_seqs = seqsOf([...unread, ...work.filter(({ recipient }) => recipient === former.id)]);
    const sent_seqs = seqsOf(work.filter(({ sender }) => sender === former.id));
    const thread_seqs = [
      ...new Set([...message_seqs, ...sent_seqs].map((seq) => threadSeqOf(messageAt(seq, context)))),
    ];
    const held = reservations.heldBy(tables, former.id);
    if (thread_seqs.length + held.length === 0) return [];

    const moved = `${count(message_seqs.length + sent_seqs.length, "message")} and ${count(held.length, "reservation")}`;
    const others = [...new Set(work.flatMap(({ sender, recipient }) => [sender, recipient]))].filter(
      (agent) => ![former.id, heir.id, context.actor.id].includes(agent) && !isSealed(agent),
    );
    const subject = `${heir.name} takes over from ${former.name}`;
    return [
      { type: "message.reassigned", data: { from: former.id, agent: heir.id, message_seqs, sent_seqs, thread_seqs } },
      ...moveReservations(held, heir, context),
      ...queuedRequests(context).flatMap((entry) => (entry.data.agent === former.id ? dequeue(entry, "revoked") : [])),
      notice(
        "reassigned",
        [heir.id],
        subject,
        `The director has moved ${moved} from ${former.name} to you. Read each thread, and carry on.`,
      ),
      notice(
        "reassigned",
        [former.id, ...others],
        subject,
        `The director has moved ${former.name}'s open work to ${heir.name}. Its ids are the same.`,
      ),
    ];
  },

  result(events, { from, to }, { tables }): Reassigned {
    const moved = ofType(events, "message.reassigned")[0]?.data;
    return {
      from: requireAgent(tables, from).name,
      to: requireAgent(tables, to).name,
      messages: moved ? moved.message_seqs.length + moved.sent_seqs.length : 0,
      reservations: ofType(events, "reservation.moved").map(({ data }) => data.path),
    };
  },
});
