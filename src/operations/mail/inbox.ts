import { PostbookError } from "../../errors.js";
import * as receipts from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import { requireAgent } from "../agents/names.js";
import { briefly } from "../brief.js";
import type { QueryContext } from "../context.js";
import { withCommitsMeanwhile } from "../files/meanwhile.js";
import { jsonLength, Room, startOf } from "../fit.js";
import { FLAG, PAGE_SIZE, TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { parseCursor } from "../paging.js";
import { offersFor } from "../work/eligible.js";
import { briefMessage, briefPending } from "./brief-message.js";
import { type ListsLeftOut, withRoomForBody } from "./fitted-view.js";
import { messageAt } from "./message.js";
import { type MessageView, viewOf } from "./message-view.js";
import { type PendingView, pendingView } from "./pending-view.js";
import { type ReceiptStatus, receiptOf } from "./receipt-view.js";

const DEFAULT_LIMIT = 20;
const LISTED_OFFERS = 3;
const PREVIEW_CHARACTERS = 400;
/** Open work may take this share of a limited result. A message that could never fit the rest is previewed. */
const PENDING_SHARE = 0.25;
const MAIL_CURSOR = /^(-?\d+):(\d+)$/;
const WORK_CURSOR = /^work:(\d+):(.+)$/;

export interface InboxMessage extends MessageView, ListsLeftOut {
  /** Where the mailbox's owner stood with it before this call. */
  status: ReceiptStatus;
}

export interface Inbox {
  messages: InboxMessage[];
  pending: PendingView[];
  pending_omitted?: number;
  /** As `cursor`, it gives the open work that follows, and no mail. */
  pending_cursor?: string;
  /** The next few pieces that `take` would give. */
  offered?: Pick<PendingView, "id" | "type" | "from" | "subject">[];
  /** What is left unread after this call. */
  unread: number;
  next_cursor?: string;
}

export const inbox = query({
  name: "inbox",
  description: "Your unread mail and open work. Call it when told of mail. For a truncated body use read.",
  access: "named",
  openTo: ["session", "actor", "account", "reader"],
  tool: { group: "mail", order: 8, effect: "reads", unlisted: ["of"] },
  fields: {
    all: { ...FLAG, description: "Old mail too, newest first" },
    unacked: FLAG,
    peek: { ...FLAG, description: "Mark nothing" },
    limit: PAGE_SIZE,
    cursor: TEXT,
    of: TEXT,
  },

  run({ all, unacked, limit = DEFAULT_LIMIT, cursor, of }, context): Inbox {
    const { tables, resultCharacters } = context;
    const owner = ownerOf(of, context);
    const unread = receipts.unreadCount(tables, owner);
    const workLimit = Math.max(limit, DEFAULT_LIMIT);
    const [, workSeq, recipient] = WORK_CURSOR.exec(cursor?.trim() ?? "") ?? [];
    if (recipient) {
      const from = { message_seq: Number(workSeq), recipient };
      return { messages: [], ...openWork(owner, workLimit, resultCharacters, context, from), unread };
    }

    const view = all ? "all" : unacked ? "unacked" : "unread";
    const [rank, seq] = parseCursor(cursor, MAIL_CURSOR) ?? [];
    const after = seq ? { rank: Number(rank), message_seq: Number(seq) } : undefined;
    const page = receipts.list(tables, owner, view, limit + 1, after);
    const offered = offersFor(owner, LISTED_OFFERS, context).map((offer) => {
      const { id, type, from, subject } = pendingView(threads.workOf(tables, offer)[0] as threads.Work, context);
      return { id, type, from, subject };
    });
    const open = openWork(owner, workLimit, resultCharacters * PENDING_SHARE - jsonLength(offered), context);
    const work = { ...open, ...(offered.length > 0 && { offered }) };
    const room = new Room(resultCharacters - jsonLength(work));
    const messages: InboxMessage[] = [];
    for (const { message_seq } of page.slice(0, limit)) {
      const message = entry(message_seq, owner, context);
      if (!room.take(message) && messages.length > 0) break;
      messages.push(message);
    }
    const last = page[messages.length - 1];
    return {
      messages,
      ...work,
      unread,
      ...(last && page.length > messages.length && { next_cursor: `${last.rank}:${last.message_seq}` }),
    };
  },

  delivers: ({ messages }, { peek, of }) =>
    peek || of !== undefined ? [] : messages.filter(({ truncated }) => !truncated).map(({ seq }) => seq),

  complete: withCommitsMeanwhile,

  /** Work that comes as a message is not listed a second time. */
  brief({ messages, pending, offered }, _input, context): object {
    const owner = roster.nameOf(context.tables, context.actor.id);
    const workOf = (id: string): PendingView | undefined => pending.find((work) => work.id === id && work.to === owner);
    const shown = messages.map(({ id }) => workOf(id));
    return {
      messages: messages.map((message, index) =>
        briefMessage({ ...message, sender_waiting: shown[index]?.sender_waiting }, context),
      ),
      ...briefly({
        pending: pending.filter((work) => !shown.includes(work)).map((work) => briefPending(work, context)),
        offered: offered?.map((offer) => ({ ...offer, id: threads.shortId(offer.id) })),
      }),
    };
  },
});

function entry(seq: number, owner: string, context: QueryContext): InboxMessage {
  const message = messageAt(seq, context);
  return wholeOrPreview({ ...viewOf(message, context), status: receiptOf(message, owner, context).status }, context);
}

export function wholeOrPreview<View extends MessageView>(whole: View, context: QueryContext): View & ListsLeftOut {
  const fits = (view: View): boolean => new Room(context.resultCharacters * (1 - PENDING_SHARE)).take(view);
  if (fits(whole)) return whole;
  const shorter = withRoomForBody(whole, context.resultCharacters);
  return fits(shorter) ? shorter : { ...shorter, body: startOf(whole.body, PREVIEW_CHARACTERS), truncated: true };
}

function openWork(
  owner: string,
  limit: number,
  characters: number,
  context: QueryContext,
  from?: threads.WorkPosition,
): Pick<Inbox, "pending" | "pending_omitted" | "pending_cursor"> {
  const work = threads.openWork(context.tables, owner, limit + 1, from);
  const cursorOf = ({ message_seq, recipient }: threads.Work): string => `work:${message_seq}:${recipient}`;
  const room = new Room(characters - Math.max(0, ...work.map((item) => jsonLength(cursorOf(item)))));
  const pending: PendingView[] = [];
  for (const item of work.slice(0, limit)) {
    const view = pendingView(item, context);
    if (!room.take(view) && pending.length > 0) break;
    pending.push(view);
  }
  const next = work[pending.length];
  if (!next) return { pending };
  return {
    pending,
    pending_omitted: threads.openWorkCount(context.tables, owner, next),
    pending_cursor: cursorOf(next),
  };
}

function ownerOf(name: string | undefined, { tables, actor }: QueryContext): string {
  const owner = name === undefined ? actor.id : requireAgent(tables, name).id;
  if (owner === actor.id || actor.kind === "director") return owner;
  throw new PostbookError("forbidden", "Only the director looks into another agent's inbox.", "Leave out `of`.");
}
