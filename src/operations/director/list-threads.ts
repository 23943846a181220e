import type { MessageType } from "../../events/catalog.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import { requireAgent } from "../agents/names.js";
import type { QueryContext } from "../context.js";
import { FLAG, PAGE_SIZE, TEXT } from "../input/fields.js";
import { type Message, mayRead, membersOf, messageAt, threadSeqOf } from "../mail/message.js";
import { addressesOf, summaryOf } from "../mail/message-view.js";
import { progressOf, type ReceiptStatus } from "../mail/receipt-view.js";
import { query } from "../operation.js";

const DEFAULT_LIMIT = 50;
/** A page comes at once, however rare its matches are. It may then be short, or even empty, and still have a next. */
const SCANNED_EVENTS = 10_000;
const BATCH_EVENTS = 250;

export interface ThreadSummary {
  /** That of its first message, which the next four fields are also about. */
  id: string;
  subject: string;
  from: string;
  to: string[];
  type: MessageType;
  status: ReceiptStatus;
  stale: boolean;
  work_item: string | null;
  messages: number;
  last_from: string;
  last_at: string;
}

export interface ThreadList {
  threads: ThreadSummary[];
  /** Pass it as `before`. */
  next_before?: number;
}

export const listThreads = query({
  name: "list_threads",
  description: "The threads that you may read, the most recently active first. Marks nothing.",
  access: "named",
  openTo: ["session", "actor", "account", "reader"],
  fields: { agent: TEXT, work_item: TEXT, open: FLAG, before: { type: "integer", minimum: 1 }, limit: PAGE_SIZE },
  isPassive: true,

  run({ agent, work_item, open, before = Number.MAX_SAFE_INTEGER, limit = DEFAULT_LIMIT }, context): ThreadList {
    const { tables } = context;
    const member = agent === undefined ? undefined : requireAgent(tables, agent).id;
    const found: ThreadSummary[] = [];
    const scan = { position: before };
    for (const last of open ? latestOfOpen(before, context) : recentMessages(scan, context)) {
      const seqs = threads.seqsOfThread(tables, threadSeqOf(last));
      if (seqs.at(-1) !== last.seq || !mayRead(last, context)) continue;
      if (member && !membersOf(threadSeqOf(last), context).includes(member)) continue;
      const first = messageAt(threadSeqOf(last), context);
      const items = [first, last].map(({ data }) => data.work_item?.toLowerCase());
      if (work_item !== undefined && !items.includes(work_item.trim().toLowerCase())) continue;
      if (found.push(summarize(first, last, seqs.length, context)) === limit)
        return { threads: found, next_before: last.seq };
    }
    return { threads: found, ...(!open && scan.position > 1 && { next_before: scan.position }) };
  },
});

function* recentMessages(scan: { position: number }, { log }: QueryContext): Generator<Message> {
  for (let scanned = 0; scanned < SCANNED_EVENTS && scan.position > 1; scanned += BATCH_EVENTS) {
    for (const event of log.before(scan.position, BATCH_EVENTS)) {
      scan.position = event.seq;
      if (event.type === "message.sent") yield event;
    }
  }
}

function latestOfOpen(before: number, context: QueryContext): Message[] {
  const latest = threads
    .allOpenWork(context.tables)
    .map(
      ({ message_seq }) =>
        threads.seqsOfThread(context.tables, threadSeqOf(messageAt(message_seq, context))).at(-1) as number,
    );
  return [...new Set(latest)]
    .filter((seq) => seq < before)
    .sort((left, right) => right - left)
    .map((seq) => messageAt(seq, context));
}

function summarize(first: Message, last: Message, messages: number, context: QueryContext): ThreadSummary {
  const { id, subject, from, type } = summaryOf(first, context);
  const { status, stale = false } = progressOf(first, context);
  const work_item = first.data.work_item ?? last.data.work_item ?? null;
  const last_from = roster.nameOf(context.tables, last.actor);
  return {
    id,
    subject,
    from,
    to: addressesOf(first, context),
    type,
    status,
    stale,
    work_item,
    messages,
    last_from,
    last_at: last.time,
  };
}
