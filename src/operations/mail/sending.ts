import { type LoggedEvent, ofType } from "../../events/event.js";
import * as held from "../../projections/held.js";
import * as inbox from "../../projections/inbox.js";
import * as outbox from "../../projections/outbox.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as threads from "../../projections/threads.js";
import { isSealed } from "../../sealed/address.js";
import { presenceOf } from "../agents/agent-view.js";
import { tidyName } from "../agents/names.js";
import { briefly } from "../brief.js";
import type { Context, QueryContext } from "../context.js";
import { refuseUndelivered, sealedDelivery } from "../sealed/delivery.js";
import { postAtOnce } from "../sealed/posting.js";
import type { Obstacle } from "../wake/obstacle-words.js";
import { obstacleAmong } from "../wake/obstacles.js";
import { type ShownStatus, shownStatus } from "../work/status.js";
import { type Message, messageAt, recipientsOf, threadSeqOf } from "./message.js";
import { workStatusFor } from "./message-view.js";
import { unreadAmong } from "./receipts.js";

/** How far back a send looks for mail that it has crossed, in its thread and in its sender's mailbox. */
const CROSSING_MESSAGES = 50;
const NAMED_CROSSINGS = 5;

/** Each of them means that the message is stored. The last three are for sealed addresses. */
export type Delivery = "waking" | "waiting" | "offline" | outbox.PostState;

export interface Sent {
  id: string;
  seq: number;
  thread: string;
  duplicate: boolean;
  /** `obstacle` says why mail that is due a wake is only `waiting`. */
  recipients: { name: string; delivery: Delivery; obstacle?: Obstacle; last_seen?: string; problem?: string }[];
  /** The request or handoff that this message follows, or this one if it was held, as it stands now. `hint` says that the sender still owes it. */
  work?: { id: string; status: ShownStatus; hint?: string };
  /** Mail in this thread that the sender has not read: the two may have crossed. */
  unread_in_thread?: number;
  /** The latest unread mail from its recipients, in any thread. They had not seen this message when they wrote. */
  crossed?: { id: string; from: string }[];
  unread: number;
}

/** What every command that sends mail has in common. */
export const SENDING = {
  access: "named",
  afterCommit: postAtOnce,

  result(events: LoggedEvent[], _input: unknown, context: QueryContext): Sent {
    const { tables, actor } = context;
    const message = events[0] as Message;
    refuseUndelivered(message, context);
    const threadSeq = threadSeqOf(message);
    const earlier = threadSeq === message.seq ? [] : threads.latestOfThread(tables, threadSeq, CROSSING_MESSAGES);
    const inThread = unreadAmong(earlier, context).length;
    const unread = inbox.unreadCount(tables, actor.id);
    const crossed = unread > 0 ? crossedBy(message, context) : [];
    const work = workFollowed(events, context);
    return {
      id: message.id,
      seq: message.seq,
      thread: threadSeq === message.seq ? message.id : messageAt(threadSeq, context).id,
      duplicate: false,
      recipients: (message.data.is_held ? recipientsOf(message, context) : message.data.recipients).map((id) => {
        if (isSealed(id)) return { name: id, ...sealedDelivery(message, id, context) };
        const agent = roster.byId(tables, id) as roster.Agent;
        const open = sessions.openOf(tables, id);
        const { online, last_seen } = presenceOf(agent, context, open);
        return {
          name: agent.name,
          ...(online ? onlineDelivery(message, id, open, context) : { delivery: "offline" as const }),
          last_seen,
        };
      }),
      ...(work && { work }),
      ...(inThread > 0 && { unread_in_thread: inThread }),
      ...(crossed.length > 0 && { crossed }),
      unread,
    };
  },

  /** A recipient is left out if it was written to by name, and will hear in the usual way. */
  brief({ id, recipients, work, crossed, unread_in_thread }: Sent, input: object): object {
    const typed = "to" in input ? (input.to as string[]).map(tidyName) : recipients.map(({ name }) => name);
    return briefly({
      id: threads.shortId(id),
      recipients: recipients.flatMap(({ name, delivery, obstacle, problem }) => {
        const news = briefly({
          delivery: !/^wa(it|k)ing$/.test(delivery) && delivery,
          obstacle: obstacle !== "working" && obstacle !== "no_waker" && obstacle,
          problem,
        });
        return typed.includes(name) && Object.keys(news).length === 0 ? [] : { name, ...news };
      }),
      work: work && briefly({ status: work.status, hint: work.hint }),
      crossed: crossed?.map((each) => ({ ...each, id: threads.shortId(each.id) })),
      unread_in_thread,
    });
  },

  /** Once the first has been read or cancelled, the same words are a new message. */
  isRepeatOf([first]: LoggedEvent[], { tables }: Context): boolean {
    const { seq, data } = first as Message;
    const wasCancelled = threads.workOf(tables, seq).some(({ status }) => status === "cancelled");
    const isUnread = (party: string): boolean =>
      isSealed(party)
        ? outbox.posting(tables, seq, party)?.state !== "failed"
        : inbox.receipt(tables, party, seq)?.read_at === null;
    if (!data.is_held) return !wasCancelled && data.recipients.some(isUnread);
    // An offer may be taken at once, so its being read says nothing.
    return threads.workOf(tables, seq).some(threads.isUnsettled);
  },
} as const;

function crossedBy({ seq, data }: Message, { tables, log, actor }: Context): NonNullable<Sent["crossed"]> {
  const unread = inbox
    .list(tables, actor.id, "all", CROSSING_MESSAGES, { rank: 0, message_seq: seq })
    .filter(({ read_at }) => read_at === null)
    .map(({ message_seq }) => message_seq);
  const others = data.recipients.filter((agent) => agent !== actor.id);
  return log
    .newestBy(others, unread, NAMED_CROSSINGS)
    .map(({ id, actor: from }) => ({ id, from: roster.nameOf(tables, from) }));
}

function onlineDelivery(
  message: Message,
  agent: string,
  open: sessions.Session[],
  context: QueryContext,
): { delivery: Delivery; obstacle?: Obstacle } {
  const due = inbox.dueOf(message, agent);
  if (due === inbox.DUE.mention || open.length === 0) return { delivery: "waiting" };
  const obstacle = obstacleAmong(open, due === inbox.DUE.director, context);
  return obstacle ? { delivery: "waiting", obstacle } : { delivery: "waking" };
}

function workFollowed(events: LoggedEvent[], context: Context): Sent["work"] {
  const advanced = ofType(events, "work.advanced").at(-1)?.data;
  const sent = events[0] as Message;
  if (sent.data.is_held)
    return { id: sent.id, status: shownStatus(threads.workOf(context.tables, sent.seq)[0] as threads.Work, context) };
  const seq = advanced?.message_seq ?? sent.data.reply_to_seq;
  if (seq === undefined) return undefined;
  const message = messageAt(seq, context);
  const status = workStatusFor(message, advanced?.recipient ?? context.actor.id, context);
  if (!status && ofType(events, "work.returned").length > 0)
    return { id: message.id, status: "offered", hint: "You have declined it, and others may take it." };
  if (!status) return othersOffer(message, context);
  const hint = `This ${message.data.type} stays open. When it is finished, reply with the outcome done.`;
  return { id: message.id, status, ...(threads.isOpen({ status }) && { hint }) };
}

/** For whoever writes about an offer that it has given back, lost or never taken. */
function othersOffer({ id, seq }: Message, { tables, actor }: Context): Sent["work"] {
  const [work] = held.bySeq(tables, seq)?.is_offer ? threads.workOf(tables, seq) : [];
  return work && work.sender !== actor.id
    ? { id, status: work.status, hint: "It is not yours, so this has not closed it." }
    : undefined;
}
