import { PostbookError } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import { isSealed } from "../../sealed/address.js";
import type { DecisionContext } from "../context.js";
import { type Message, threadSeqOf } from "../mail/message.js";
import { notice } from "../mail/notice.js";
import { withdrawInvitations } from "./invite.js";
import { give } from "./takers.js";
import { nameOfWork } from "./words.js";

/** Gives one request or handoff to another agent. */
export function reassignPiece(message: Message, heir: roster.Agent, context: DecisionContext): Draft[] {
  const { tables } = context;
  const { seq } = message;
  const name = nameOfWork(seq, context);
  const refuse = (cause: string, hint: string): never => {
    throw new PostbookError("invalid_input", `The ${name} ${cause}.`, hint);
  };
  const [work, other] = threads.workOf(tables, seq).filter(threads.isUnsettled);
  if (!work) return refuse("is not open work", "`postbook work` shows what is.");
  if (other || isSealed(work.recipient))
    refuse("is with several agents, or a sealed address", "Cancel it for one of them, and send it anew.");
  if (work.status === "offered")
    return [
      ...withdrawInvitations(({ offer_seq }) => offer_seq === seq, context),
      ...give(seq, heir.id, "assigned", context),
    ];
  if (!roster.byId(tables, work.recipient)) refuse("is an offer that still waits", "Reassign it once it is on offer.");
  if (threads.workFor(tables, seq, heir.id)) refuse(`has gone to ${heir.name} already`, "Name another agent.");

  const isWaiting = work.status === "waiting";
  const thread_seqs = isWaiting ? [] : [threadSeqOf(message)];
  const data = { from: work.recipient, agent: heir.id, message_seqs: [seq], sent_seqs: [], thread_seqs };
  const subject = `${heir.name} takes over ${name} from ${roster.nameOf(tables, work.recipient)}`;
  const told = [...new Set([...(isWaiting ? [] : [heir.id, work.recipient]), work.sender])].filter(
    (agent) => agent !== context.actor.id && !isSealed(agent),
  );
  const notices =
    told.length > 0 ? [notice("reassigned", told, subject, `The director has decided that ${subject}.`)] : [];
  return [{ type: "message.reassigned", data }, ...notices];
}
