import { SYSTEM } from "../../events/catalog.js";
import { LIMITS } from "../../limits.js";
import * as held from "../../projections/held.js";
import * as offers from "../../projections/offers.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import type { Context } from "../context.js";
import { TEXT } from "../input/fields.js";
import { type Message, mayRead, messageAt } from "../mail/message.js";
import { addressesOf, summaryOf } from "../mail/message-view.js";
import { query } from "../operation.js";
import { parseCursor } from "../paging.js";
import { filterInSteps, mapInSteps, type Steps, weightOfLists, weightOfText } from "../steps.js";
import { type ShownStatus, shownStatus } from "./status.js";

/** One open request or handoff. */
export interface WorkView {
  id: string;
  type: threads.Work["type"];
  subject: string;
  from: string;
  /** Who has it or is to get it. For an offer that nobody has, whom it is still offered to. */
  to: string[];
  status: ShownStatus;
  /** Whether it is an offer, also once that is taken. */
  any: boolean;
  priority: number;
  /** When it was sent, or last changed hands. */
  since: string;
  after: { id: string; subject: string; status: held.Prerequisite["outcome"] }[];
}

export interface WorkList {
  /** Oldest first, so each comes after what it waits for. */
  work: WorkView[];
  work_omitted?: number;
  next_cursor?: string;
}

export const listWork = query({
  name: "list_work",
  description: "The open requests and handoffs that you may read: who has each, and what it waits for.",
  access: "anyone",
  openTo: ["session", "actor", "account", "reader"],
  fields: { cursor: TEXT },
  settles: true,
  isPassive: true,

  *run({ cursor }, context): Steps<WorkList> {
    const [from = 0] = parseCursor(cursor, /^(\d{1,15})$/) ?? [];
    const all = threads.unsettledSeqs(context.tables, Number(from));
    const isVisible = (seq: number): boolean => mayRead(messageAt(seq, context), context);
    const seqs = context.actor.kind === "director" ? all : yield* filterInSteps(all, isVisible);
    const work = yield* mapInSteps(
      seqs.slice(0, LIMITS.pageItems).map((seq) => messageAt(seq, context)),
      (message) => workView(message, context),
      (message) => weightOfText(message.seq, context) + weightOfLists(message),
    );
    const next = seqs[work.length];
    return { work, ...(next && { work_omitted: seqs.length - work.length, next_cursor: String(next) }) };
  },
});

export function workView(message: Message, context: Context): WorkView {
  const { tables } = context;
  const { id, subject, priority } = summaryOf(message, context);
  const rows = threads.workOf(tables, message.seq).filter(threads.isUnsettled);
  const slowest = rows.find((row) => row.status === "pending") ?? (rows[0] as threads.Work);
  const { type, sender, recipient, sent_at } = slowest;
  const mayTake = (address: string): boolean =>
    !offers.hasDeclined(tables, message.seq, roster.idOf(tables, address) ?? "");
  const piece = held.bySeq(tables, message.seq);
  return {
    ...{ id, type, subject },
    from: roster.nameOf(tables, sender),
    to:
      recipient === SYSTEM
        ? addressesOf(message, context).filter(mayTake)
        : rows.map((row) => roster.nameOf(tables, row.recipient)),
    status: shownStatus(slowest, context),
    any: piece?.is_offer === 1,
    priority,
    since: sent_at,
    after: held.prerequisitesOf(tables, message.seq).map(({ before_seq, outcome }) => {
      const before = messageAt(before_seq, context);
      return {
        id: before.id,
        subject: mayRead(before, context) ? summaryOf(before, context).subject : "",
        status: outcome,
      };
    }),
  };
}
