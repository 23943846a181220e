import type { MessageType } from "../../events/catalog.js";
import type { LoggedEvent } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import { requireAgent } from "../agents/names.js";
import type { QueryContext } from "../context.js";
import { FLAG, PAGE_SIZE, TEXT } from "../input/fields.js";
import { typeStarting } from "../log/prefilter.js";
import { collect } from "../log/scan.js";
import { type Message, mayRead, membersOf, messageAt, threadSeqOf } from "../mail/message.js";
import { addressesOf, summaryOf } from "../mail/message-view.js";
import { progressOf, type ReceiptStatus } from "../mail/receipt-view.js";
import { query } from "../operation.js";
import { mapInSteps, Pace, type Steps, weightOfLists, weightOfText } from "../steps.js";

const DEFAULT_LIMIT = 50;
/** A page comes at once, however rare its matches are. It may then be short, or even empty, and still have a next. */
const SCANNED_EVENTS = 10_000;

export interface ThreadSummary {
  /** That of its first message, which the next four fields are also about. */
  id: string;
  subject: string;
  from: string;
  to: string[];
  type: MessageType;
  /** That of its oldest open work, or else of its latest work, or else of its first message. */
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

  *run(
    { agent, work_item, open, before = Number.MAX_SAFE_INTEGER, limit = DEFAULT_LIMIT },
    context,
  ): Steps<ThreadList> {
    const { tables, log } = context;
    const member = agent === undefined ? undefined : requireAgent(tables, agent).id;
    const head = log.head().seq;
    const upto = Math.min(before - 1, head);
    const after = open ? 0 : Math.max(0, upto - SCANNED_EVENTS);
    const latestOf = (threadSeq: number): number => threads.latestOfThread(tables, threadSeq, 1, head)[0] as number;
    const isWanted = (last: Message): boolean => {
      const threadSeq = threadSeqOf(last);
      if (latestOf(threadSeq) !== last.seq || !mayRead(last, context)) return false;
      if (member && !membersOf(threadSeq, context).includes(member)) return false;
      if (work_item === undefined) return true;
      const items = [messageAt(threadSeq, context), last].map(({ data }) => data.work_item?.toLowerCase());
      return items.includes(work_item.trim().toLowerCase());
    };

    let found: Message[];
    if (open) {
      const latest = yield* mapInSteps(threads.threadsWithOpenWork(tables), latestOf);
      found = yield* newestAmong(
        latest.filter((seq) => seq <= upto),
        isWanted,
        limit,
        context,
      );
    } else {
      const test = (event: LoggedEvent): boolean => event.type === "message.sent" && isWanted(event);
      found = (yield* collect(
        log,
        { after, upto, isNewestFirst: true },
        typeStarting("message.sent"),
        test,
        limit,
      )) as Message[];
    }
    const next = found[limit - 1]?.seq ?? (after > 0 ? after + 1 : undefined);
    const summaries = yield* mapInSteps(
      found.map((last) => [messageAt(threadSeqOf(last), context), last] as const),
      ([first, last]) => summarize(first, last, context),
      ([first]) => weightOfText(first.seq, context) + weightOfLists(first),
    );
    return { threads: summaries, ...(next && { next_before: next }) };
  },
});

function* newestAmong(
  seqs: number[],
  isWanted: (message: Message) => boolean,
  limit: number,
  context: QueryContext,
): Steps<Message[]> {
  const [pace, found] = [new Pace(), [] as Message[]];
  for (const seq of seqs.sort((left, right) => right - left)) {
    const message = messageAt(seq, context);
    if (isWanted(message) && found.push(message) === limit) break;
    if (pace.isStepFull()) yield;
  }
  return found;
}

function summarize(first: Message, last: Message, context: QueryContext): ThreadSummary {
  const { id, subject, from, type } = summaryOf(first, context);
  const { status, stale = false } = progressOf(
    messageAt(threads.leadingWorkSeq(context.tables, first.seq) ?? first.seq, context),
    context,
  );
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
    messages: threads.lengthOfThread(context.tables, first.seq),
    last_from,
    last_at: last.time,
  };
}
