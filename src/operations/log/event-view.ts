import { PostbookError, quoted } from "../../errors.js";
import { EVENT_VERSIONS, MESSAGE_TYPES } from "../../events/catalog.js";
import type { Content } from "../../events/content.js";
import type { LoggedEvent } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import type { Context } from "../context.js";
import { mayRead, messageAt } from "../mail/message.js";
import { summarize } from "./summary.js";

export type EventView = LoggedEvent & {
  /** The actor's name today. */
  actor_name: string;
  summary: string;
  /** Null if it was erased. */
  content?: Omit<Content, "fingerprint"> | null;
};

/** The messages that an event is about. */
export function messageSeqsOf(event: LoggedEvent): number[] {
  switch (event.type) {
    case "message.sent":
      return [event.seq];
    case "work.advanced":
    case "work.held":
    case "work.waived":
    case "work.released":
    case "work.taken":
    case "work.returned":
    case "sealed.posted":
    case "sealed.post_failed":
      return [event.data.message_seq];
    case "message.read":
    case "message.acknowledged":
    case "message.reassigned":
      return event.data.message_seqs;
    case "content.redacted":
      return event.data.seqs;
    default:
      return [];
  }
}

/** Whether an agent did an event, or is its subject or its recipient. */
export function concerns(event: LoggedEvent, agent: string): boolean {
  if (event.actor === agent || event.id === agent) return true;
  if (event.type === "message.sent") return event.data.recipients.includes(agent);
  return Object.values(event.data).includes(agent);
}

/** Mail and its receipts are for the members of its thread. The rest of the log is open to every agent, but to no outside tool. */
export function maySee(event: LoggedEvent, context: Context): boolean {
  if (context.actor.kind === "director") return true;
  // A stranger's words reach no model unasked, not even the one that picked them up.
  if (event.type === "sealed.received") return false;
  // It may be anybody's mail.
  if (event.type === "log.passed_over") return false;
  // Last words reach the asker in a notice, and no other agent.
  if (event.type === "turn.ended") return false;
  if (event.actor === context.actor.id) return true;
  if (event.type.startsWith("account.")) return false;
  const seqs = event.type === "content.redacted" ? [] : messageSeqsOf(event);
  return seqs.length === 0
    ? context.actor.kind !== "external"
    : seqs.every((seq) => mayRead(messageAt(seq, context), context));
}

/** An event's type, its first word, or a message's own type. */
export function matchesType(event: LoggedEvent, wanted: string): boolean {
  return (
    event.type === wanted ||
    event.type.startsWith(`${wanted}.`) ||
    (event.type === "message.sent" && event.data.type === wanted)
  );
}

export function requireType(raw: string): string {
  const wanted = raw.trim().toLowerCase();
  const kinds = [
    ...new Set([...Object.keys(EVENT_VERSIONS).map((type) => type.replace(/\..*/, "")), ...MESSAGE_TYPES]),
  ];
  if (Object.hasOwn(EVENT_VERSIONS, wanted) || wanted === "log.passed_over" || kinds.includes(wanted)) return wanted;
  throw new PostbookError(
    "invalid_input",
    `No event has the type ${quoted(raw)}.`,
    `Give a type such as message.sent, or one of: ${kinds.join(", ")}.`,
  );
}

export function eventView(event: LoggedEvent, context: Context): EventView {
  const hasContent = event.content_digest !== null && event.type !== "log.passed_over";
  const stored = hasContent ? context.log.content(event.seq) : undefined;
  const { fingerprint: _, ...content } = stored ?? {};
  return {
    ...event,
    actor_name: roster.nameOf(context.tables, event.actor),
    summary: summarize(event, context),
    ...(hasContent && { content: stored ? content : null }),
  };
}
