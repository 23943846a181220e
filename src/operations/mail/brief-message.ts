import * as roster from "../../projections/roster.js";
import { shortId } from "../../projections/threads.js";
import { briefly, ifLongAgo, unless } from "../brief.js";
import type { QueryContext } from "../context.js";
import type { MessageHeader, MessageView } from "./message-view.js";
import type { PendingView } from "./pending-view.js";
import type { Progress } from "./receipt-view.js";

const SHORT_COMMIT = 10;

type AnyView = MessageHeader & Partial<MessageView & Progress> & Pick<PendingView, "sender_waiting">;

/** A header keeps its subject. Beside a body, one that is only taken from that or from the thread says nothing new. */
export function briefMessage(view: AnyView, context: QueryContext): Record<string, unknown> {
  const { tables, log, actor } = context;
  const { from, to, body, checkout, status, receipts } = view;
  const own = roster.byId(tables, actor.id);
  const hasOwnSubject = body === undefined || log.content(view.seq)?.subject !== undefined;
  return briefly(view, {
    id: shortId(view.id),
    from,
    from_kind: unless(view.from_kind, "agent"),
    to: to?.join() !== own?.name && to,
    type: unless(view.type, "note"),
    priority: view.priority,
    subject: hasOwnSubject && view.subject,
    reply_to: view.reply_to && shortId(view.reply_to),
    outcome: unless(view.outcome, "done"),
    work_item: unless(view.work_item, own?.work_item),
    checkout:
      checkout &&
      briefly({
        worktree: unless(checkout.worktree, own?.worktree),
        branch: checkout.branch,
        head: checkout.head?.slice(0, SHORT_COMMIT),
      }),
    reservations: view.reservations,
    sent_at: ifLongAgo(view.sent_at, context),
    status: (from === own?.name || !/^(unread|pending)$/.test(status ?? "")) && status,
    stale: view.stale,
    sender_waiting: view.sender_waiting,
    receipts:
      (receipts?.length !== 1 || receipts[0]?.problem || "read_cursor" in view) &&
      receipts?.map(({ name, status, problem }) => briefly({ name, status, problem })),
    body,
    hint: view.truncated && !receipts && "This is only its start. Call read with its id.",
    goes_ahead_although: view.goes_ahead_although,
    answers: view.answers?.map((answer) =>
      briefly({
        ...answer,
        id: shortId(answer.id),
        reply_to: shortId(answer.reply_to),
        from_kind: unless(answer.from_kind, "agent"),
      }),
    ),
  });
}

export function briefPending(work: PendingView, { tables, actor }: QueryContext): object {
  const { type, subject, stale, sender_waiting } = work;
  const own = roster.nameOf(tables, actor.id);
  const [from, to] = [work.from !== own && work.from, (work.to !== own || work.from === own) && work.to];
  const status = unless(work.status, "pending");
  return briefly({ id: shortId(work.id), type, from, to, status, subject, stale, sender_waiting });
}
