import type { LoggedEvent } from "../../events/event.js";
import { harmless } from "../../harmless.js";
import { count, excerpt, someOf } from "../../phrases.js";
import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import * as unsaid from "../../projections/unsaid.js";
import type { Context, LiveContext } from "../context.js";
import { type Message, messageAt } from "../mail/message.js";
import { headerOf } from "../mail/message-view.js";
import { unreadAmong } from "../mail/receipts.js";
import { awaitedText } from "../owed/awaited.js";
import { reminderText } from "../owed/reminder.js";
import { queuedText, saidText } from "./said.js";

const SAMPLED_MESSAGES = 50;
const NAMED_SENDERS = 3;
const SHOWN_MESSAGES = 3;
const SHOWN_CHARACTERS = 100;

export const LAUNCH_PROMPT =
  "Postbook has launched you for a task. Call Postbook's inbox tool to read it, and then carry it out.";

const CHECK_IN = "Postbook: the director asked you to check in. Call Postbook's inbox tool.";

export const RESUME_PROMPT = "Postbook: this conversation is resumed. Call Postbook's inbox tool, and carry on.";

/** What a wake can say of Postbook's own news, with no path in it. */
function ownNews({ seq, data }: Message, { log }: Context): string | undefined {
  if (data.notice === "granted") return "it is your turn: you now hold the files that you queued for";
  if (data.notice === "revoked") return "the director has released files that you held or had queued for";
  if (data.notice === "board") return "a board key that you watch has changed";
  if (data.notice === "offer") return data.said?.replace(/\.$/, "");
  return /^(files|unanswered|blocked|passed)$/.test(data.notice ?? "") ? log.content(seq)?.subject : undefined;
}

/**
 * Counts and agents' names, and never their words: most harnesses show this as if the user had typed it. It leaves out
 * the mail that is `said` beside it.
 */
export function mailNotice(context: Context, said: number[] = []): string | undefined {
  const { tables, actor } = context;
  const news = inbox.newsSince(tables, actor.id, 0);
  const unread = (news?.count ?? 0) - unreadAmong(said, context).length;
  if (!news || unread === 0) return undefined;
  const sample = inbox
    .list(tables, actor.id, "unread", SAMPLED_MESSAGES)
    .flatMap(({ message_seq }) => (said.includes(message_seq) ? [] : messageAt(message_seq, context)));
  const senders = new Set(sample.map((message) => roster.nameOf(tables, message.actor)));
  // What has been said before may no longer be true.
  const fresh = unsaid.of(tables, actor.id, SAMPLED_MESSAGES);
  const told = sample.flatMap((message) => (fresh.includes(message.seq) && ownNews(message, context)) || []);
  const own = [...new Set(told)].slice(0, NAMED_SENDERS);
  if (told.length === unread) {
    const isWhole = sample.every(({ data }) => data.notice === "granted" || data.notice === "offer");
    return `Postbook: ${own.join("; ")}.${isWhole ? "" : " Postbook's inbox tool has the rest."}`;
  }
  const mail = `${count(unread, "unread message")} from ${someOf([...senders], NAMED_SENDERS)}`;
  const also = own.length > 0 ? ` Among them: ${own.join("; ")}.` : "";
  if (news.urgent > 0)
    return `Postbook: ${mail}, ${news.urgent} urgent.${also} Call Postbook's inbox tool now, before you go on.`;
  const answer = threads.hasUnreadWork(tables, actor.id) ? ", and answer with reply" : "";
  return `Postbook: ${mail}.${also} Read with Postbook's inbox tool${answer}.`;
}

/** What a wake or a mention says. Claude Code drops a notice that repeats the last one, so each has its event's position. */
export function noticeFor(event: LoggedEvent<"wake.leased" | "wake.mentioned">, context: LiveContext): string {
  const { awaited_seqs } = event.data;
  const { said_seqs = [], queued_seqs } = event.type === "wake.mentioned" ? event.data : {};
  const reminded = event.type === "wake.leased" && event.data.reminded_seqs;
  const said = [
    ...said_seqs.map((seq) => saidText(seq, context)),
    ...(queued_seqs ? [queuedText(queued_seqs, context)] : []),
  ];
  const mail = reminded ? reminderText(reminded, context) : mailNotice(context, said_seqs);
  if (!mail && !awaited_seqs && said.length > 0) return said.join("\n");
  const text = awaited_seqs ? `${mail ?? "Postbook:"} ${awaitedText(awaited_seqs, context)}` : (mail ?? CHECK_IN);
  return [...said, `${text} (Notice ${event.seq})`].join("\n");
}

/** Who wrote and about what, for the person at the terminal. The model never sees it. */
export function mailForPerson(context: Context): string | undefined {
  const { tables, actor } = context;
  const lines = inbox.list(tables, actor.id, "unread", SHOWN_MESSAGES).map(({ message_seq }) => {
    const { type, from, subject } = headerOf(messageAt(message_seq, context), context);
    return `${type} from ${from}${subject ? `: ${harmless(excerpt(subject, SHOWN_CHARACTERS))}` : ""}`;
  });
  const more = inbox.unreadCount(tables, actor.id) - lines.length;
  return lines.length > 0 ? `Postbook: ${lines.join(" · ")}${more > 0 ? ` · and ${more} more` : ""}` : undefined;
}
