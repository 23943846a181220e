import type { EventType } from "../../events/catalog.js";
import type { LoggedEvent } from "../../events/event.js";
import * as repositories from "../../projections/repositories.js";
import * as roster from "../../projections/roster.js";
import { shortId } from "../../projections/threads.js";
import type { Context } from "../context.js";
import { bodyOf, headline, subjectOf } from "../mail/body.js";
import { messageAt } from "../mail/message.js";
import { addressesOf } from "../mail/message-view.js";

const LISTED_MESSAGES = 5;

type Summarizer<Type extends EventType> = (event: LoggedEvent<Type>, context: Context) => string;

function name(agent: string, { tables }: Context): string {
  return roster.nameOf(tables, agent);
}

function messageIds(seqs: number[], context: Context): string {
  const ids = seqs.slice(0, LISTED_MESSAGES).map((seq) => shortId(messageAt(seq, context).id));
  return ids.join(", ") + (seqs.length > ids.length ? ` and ${seqs.length - ids.length} more` : "");
}

const SUMMARIES: { [Type in EventType]: Summarizer<Type> } = {
  "log.created": () => "the log begins",
  "repository.registered": ({ data }) => data.name,
  "repository.aliased": ({ data }, { tables }) =>
    `${repositories.nameOf(tables, data.repository)} is also ${data.aliases.join(", ")}`,
  "agent.registered": ({ data }) => data.name,
  "agent.renamed": ({ data }) => `${shortId(data.agent)} is now ${data.name}`,
  "agent.moved": ({ data }, context) =>
    `${name(data.agent, context)} is in ${data.worktree}${data.branch ? ` on ${data.branch}` : ""}`,
  "agent.status_set": ({ seq, data }, context) => {
    const task = context.log.content(seq)?.task;
    return `${name(data.agent, context)} is ${data.status}${task ? `: ${headline(task)}` : ""}`;
  },
  "agent.profile_set": ({ data }, context) =>
    `${name(data.agent, context)}: role ${data.role ?? "none"}, charter ${data.charter}`,
  "session.started": ({ data }, context) => `${name(data.agent, context)} in ${data.harness}`,
  "session.bound": ({ data }, context) => `session ${shortId(data.session)} acts as ${name(data.agent, context)}`,
  "session.ended": ({ data }, context) => `${name(data.agent, context)}: ${data.reason}`,
  "message.sent": (message, context) => {
    const content = context.log.content(message.seq);
    const subject = subjectOf(content) ?? headline(bodyOf(content));
    return `${message.data.type} ${shortId(message.id)} to ${addressesOf(message, context).join(", ")}: ${subject}`;
  },
  "message.read": ({ data }, context) => messageIds(data.message_seqs, context),
  "message.acknowledged": ({ data }, context) => messageIds(data.message_seqs, context),
  "work.advanced": ({ data }, context) =>
    `${messageIds([data.message_seq], context)} is ${data.status} (${name(data.recipient, context)})`,
};

/** What an event says, on one line and with today's names. */
export function summarize(event: LoggedEvent, context: Context): string {
  return (SUMMARIES[event.type] as Summarizer<EventType>)(event, context);
}
