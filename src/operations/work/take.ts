import { PostbookError, quoted } from "../../errors.js";
import { SYSTEM } from "../../events/catalog.js";
import { type Draft, type LoggedEvent, ofType } from "../../events/event.js";
import * as held from "../../projections/held.js";
import * as inbox from "../../projections/inbox.js";
import * as offers from "../../projections/offers.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import { briefly } from "../brief.js";
import { catchUpOnChanges } from "../changes/keep-up.js";
import { passChanges } from "../changes/pass-on.js";
import type { Context, DecisionContext } from "../context.js";
import { takeOverReservations } from "../files/handover.js";
import { TEXT } from "../input/fields.js";
import { briefMessage } from "../mail/brief-message.js";
import { wholeOrPreview } from "../mail/inbox.js";
import { askerOf, type Message, mayRead, messageAt, messagesWithId } from "../mail/message.js";
import { type MessageView, viewOf } from "../mail/message-view.js";
import { command } from "../operation.js";
import { isAddressed, isOnOffer, offersFor } from "./eligible.js";
import { withdrawInvitations } from "./invite.js";
import { changesLeft, type LeftBehind, leftBehind } from "./left-behind.js";
import { give } from "./takers.js";

export interface Taken {
  taken: (MessageView & { left_behind?: LeftBehind }) | null;
  /** Why the work that was named cannot be taken. */
  hint?: string;
  unread: number;
}

export const take = command({
  name: "take",
  description: "Take the next work on offer, or this one. Reply when done.",
  access: "named",
  openTo: ["session", "actor", "account"],
  tool: { group: "mail", order: 13, effect: "sets" },
  fields: { id: TEXT },
  settles: true,
  prepare: catchUpOnChanges,

  decide({ id }, context): Draft[] {
    const { tables, actor } = context;
    const named = id?.trim() ? requireOffer(id, context) : undefined;
    const [seq] = named ? (whyNot(named, context) ? [] : [named.seq]) : offersFor(actor.id, 1, context);
    const isFirst = !offers.hasSought(tables, actor.id) && context.mayWrite("work.sought");
    return [
      ...(isFirst ? [{ type: "work.sought", data: { agent: actor.id } } as const] : []),
      ...withdrawInvitations(({ agent, offer_seq }) => offer_seq === seq || (agent === actor.id && !!seq), context),
      ...(seq ? [...give(seq, actor.id, "taken", context), ...inherit(seq, context)] : []),
    ];
  },

  result(events: LoggedEvent[], { id }, context): Taken {
    const { tables, actor } = context;
    const unread = inbox.unreadCount(tables, actor.id);
    const seq = ofType(events, "work.taken")[0]?.data.message_seq;
    const message = seq ? messageAt(seq, context) : id?.trim() ? requireOffer(id, context) : undefined;
    if (!message) return { taken: null, unread };
    // To take again what one has is how a lost answer is made up for.
    if (!seq && held.bySeq(tables, message.seq)?.taker !== actor.id)
      return { taken: null, hint: whyNot(message, context), unread };
    const left_behind = leftBehind(message.seq, events, context);
    return {
      taken: wholeOrPreview({ ...viewOf(message, context), ...(left_behind && { left_behind }) }, context),
      unread,
    };
  },

  brief: ({ taken, hint }, _input, context) => ({
    taken: taken && {
      ...briefMessage({ ...taken, to: undefined }, context),
      ...briefly({ left_behind: taken.left_behind && briefly(taken.left_behind) }),
    },
    hint,
  }),
});

function requireOffer(id: string, context: Context): Message {
  const message = messagesWithId(id, context).find(
    (each) => isAddressed(each.seq, context.actor.id, context) || mayRead(each, context),
  );
  if (!message)
    throw new PostbookError(
      "not_found",
      `Nothing with the id ${quoted(id)} is offered to you.`,
      "Call take with no id, for the next.",
    );
  if (held.bySeq(context.tables, message.seq)?.is_offer) return message;
  throw new PostbookError(
    "invalid_input",
    `Message ${threads.shortId(message.id)} is not an offer.`,
    "Work that is sent to you is yours already: answer it with reply.",
  );
}

/** Undefined if the caller can take it now. */
function whyNot({ seq }: Message, context: Context): string | undefined {
  const { tables, actor } = context;
  const { recipient, status } = threads.workOf(tables, seq)[0] as threads.Work;
  if (recipient !== SYSTEM && threads.isOpen({ status })) return `${roster.nameOf(tables, recipient)} has taken it.`;
  if (!isOnOffer(seq, context)) return status === "waiting" ? "It still waits for other work." : `It is ${status}.`;
  if (offers.hasDeclined(tables, seq, actor.id)) return "You have declined it.";
  return isAddressed(seq, actor.id, context) ? undefined : "It is not offered to you.";
}

/** As when a handoff is accepted, and what the last taker had changed besides. */
function inherit(seq: number, context: DecisionContext): Draft[] {
  if (context.actor.kind !== "agent") return [];
  const message = messageAt(seq, context);
  const sender = askerOf(message, context);
  const handedOver =
    message.data.type === "handoff"
      ? [
          ...takeOverReservations(sender, message.data.reservations, context),
          ...passChanges(sender, context.actor.id, context, seq),
        ]
      : [];
  return [...handedOver, ...changesLeft(seq, context)];
}
