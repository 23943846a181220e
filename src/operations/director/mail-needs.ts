import { DIRECTOR } from "../../events/catalog.js";
import { count } from "../../phrases.js";
import * as inbox from "../../projections/inbox.js";
import * as needs from "../../projections/needs.js";
import * as threads from "../../projections/threads.js";
import type { QueryContext } from "../context.js";
import { messageAt } from "../mail/message.js";
import { summaryOf } from "../mail/message-view.js";
import { pendingView } from "../mail/pending-view.js";
import { mapInSteps, STEP_ITEMS, type Steps, weightOfText } from "../steps.js";
import { type Finding, NEVER } from "./need.js";

const LISTED_MAIL = 5;

export function questions(context: QueryContext): Steps<Finding[]> {
  const question = (work: threads.Work): Finding => {
    const { id, from, type, subject, sent_at } = pendingView(work, context);
    return {
      kind: "question",
      agent: from,
      text: type === "request" ? "asks you" : "has handed you work",
      subject,
      id,
      since: sent_at,
      command: `postbook reply ${threads.shortId(id)} "..."${type === "handoff" ? " --outcome done" : ""}`,
      cause: id,
      quietSeconds: NEVER,
    };
  };
  const weigh = ({ message_seq }: threads.Work): number => weightOfText(message_seq, context);
  return mapInSteps(threads.owedBy(context.tables, DIRECTOR), question, weigh);
}

/** Other mail is a need until it is answered or acknowledged, the unread first. */
export function* mailNeeds(context: QueryContext): Steps<Finding[]> {
  const { tables } = context;
  const unreadCount = inbox.unreadCountWithoutPending(tables, DIRECTOR) - needs.unreadNoticeCount(tables);
  const unread = yield* firstUnread(context);
  const listed = [
    ...unread.map((seq) => mailNeed(seq, "read", context)),
    ...needs.openReads(tables, LISTED_MAIL - unread.length).map((seq) => mailNeed(seq, "ack", context)),
  ];
  const rest = unreadCount + needs.openReadCount(tables) - listed.length;
  if (rest <= 0) return listed;
  const [text, command] = [count(rest, "other message"), "postbook inbox --unacked"];
  const cause = inbox.list(tables, DIRECTOR, "all", 1)[0]?.message_seq;
  return [
    ...listed,
    { kind: "mail", agent: null, text, count: rest, since: null, command, cause, quietSeconds: NEVER },
  ];
}

function* firstUnread(context: QueryContext): Steps<number[]> {
  const found: number[] = [];
  for (let after: inbox.InboxPosition | undefined; ; yield) {
    const page = inbox.listWithoutPending(context.tables, DIRECTOR, "unread", STEP_ITEMS, { after });
    for (const { message_seq } of page)
      if (!needs.reportsNeed(messageAt(message_seq, context).data) && found.push(message_seq) === LISTED_MAIL)
        return found;
    after = page[STEP_ITEMS - 1];
    if (!after) return found;
  }
}

function mailNeed(seq: number, next: "read" | "ack", context: QueryContext): Finding {
  const { id, from, subject, sent_at } = summaryOf(messageAt(seq, context), context);
  return {
    kind: "mail",
    agent: from,
    text: next === "read" ? "wrote to you" : "wrote to you, and you have not answered or acknowledged it",
    subject,
    id,
    since: sent_at,
    command: `postbook ${next} ${threads.shortId(id)}`,
    cause: id,
    quietSeconds: NEVER,
  };
}
