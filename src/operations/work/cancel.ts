import * as held from "../../projections/held.js";
import * as threads from "../../projections/threads.js";
import type { DecisionContext } from "../context.js";
import { resolveAddresses } from "../mail/addresses.js";
import type { Letter } from "../mail/letter.js";
import { askerOf, type Message, recipientsOf } from "../mail/message.js";

/**
 * Whose work a cancellation ends, and who gets it. Nobody is woken for work that they have never seen, an offer is
 * cancelled whoever has it, and a sender hears when the director cancels its work.
 */
export function addressCancellation(
  typed: string[],
  work: Message,
  context: DecisionContext,
): Pick<Letter, "to" | "cancels"> {
  const { tables, actor } = context;
  const sender = askerOf(work, context);
  const isOffer = held.bySeq(tables, work.seq)?.is_offer;
  const to = isOffer ? undefined : resolveAddresses(typed, context);
  if (to && !work.data.is_held && sender === actor.id) return { to };
  const cancels = to?.recipients ?? threads.workOf(tables, work.seq).map(({ recipient }) => recipient);
  const reached = recipientsOf(work, context).filter((agent) => cancels.includes(agent));
  return { to: { recipients: [...new Set([...reached, sender])].filter((agent) => agent !== actor.id) }, cancels };
}
