import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import type { Context } from "../context.js";
import { reasonAt } from "../files/reservation-view.js";
import { mayRead, messageAt } from "../mail/message.js";
import { summaryOf } from "../mail/message-view.js";

/** What an agent that has published no task is at: the work that it owes, or else why it holds files. */
export function standInTask(agent: string, context: Context): string | null {
  const { tables, actor } = context;
  const [seq] = threads.openSeqs(tables, "recipient", agent, 1);
  const message = seq === undefined ? undefined : messageAt(seq, context);
  // A subject is mail, which only its thread may read.
  if (message && mayRead(message, context)) return summaryOf(message, context).subject;
  const reason = actor.kind === "external" ? null : reasonAt(reservations.latestReasonSeq(tables, agent), context);
  return reason ?? (message ? `a ${message.data.type} from ${roster.nameOf(tables, message.actor)}` : null);
}
