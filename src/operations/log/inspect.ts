import { PostbookError, quoted } from "../../errors.js";
import type { LoggedEvent } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import { type AgentView, agentView } from "../agents/agent-view.js";
import { tidyName } from "../agents/names.js";
import type { QueryContext } from "../context.js";
import { TEXT } from "../input/fields.js";
import { findMessages, type Message, tidyId } from "../mail/message.js";
import { type MessageView, viewOf } from "../mail/message-view.js";
import { type Progress, progressOf } from "../mail/receipt-view.js";
import { query } from "../operation.js";
import { type EventView, eventView, maySee, messageSeqsOf } from "./event-view.js";

export interface Inspection {
  event: EventView;
  message?: MessageView & Progress;
  agent?: AgentView;
  /** The later events that are about it, oldest first. */
  history: EventView[];
}

export const inspect = query({
  name: "inspect",
  description: "One event, by id, position or agent name, with what became of it. Marks nothing.",
  access: "anyone",
  fields: { id: TEXT },
  required: ["id"],

  run({ id }, context): Inspection {
    const event = findEvent(id, context);
    if (!event || !maySee(event, context)) {
      throw new PostbookError(
        "not_found",
        `Nothing that you can read is known as ${quoted(id)}.`,
        "Give an id or its last 8 characters, a position from `postbook log`, or an agent's name.",
      );
    }
    const history =
      event.type === "message.sent"
        ? messageHistory(event, context)
        : context.log.mentioning(event.id, event.seq).filter(({ type }) => type !== "message.sent");
    return {
      event: eventView(event, context),
      ...(event.type === "message.sent" && { message: { ...viewOf(event, context), ...progressOf(event, context) } }),
      ...(event.type === "agent.registered" && { agent: agentView(event.id, context) }),
      history: history.filter((later) => maySee(later, context)).map((later) => eventView(later, context)),
    };
  },
});

function findEvent(raw: string, context: QueryContext): LoggedEvent | undefined {
  const { tables, log } = context;
  const id = tidyId(raw);
  const agentSeq = roster.byName(tables, tidyName(raw))?.seq;
  const seq = /^\s*#?\d+\s*$/.test(raw) ? Number(raw.replace("#", "")) : agentSeq;
  return findMessages(raw, context)[0] ?? log.at(seq ?? 0) ?? (id === undefined ? undefined : log.withIdEnding(id)[0]);
}

function messageHistory({ seq }: Message, { log }: QueryContext): LoggedEvent[] {
  const isReply = (event: LoggedEvent): boolean =>
    event.type === "message.sent" && (event.data.reply_to_seq === seq || event.data.answers_seq === seq);
  return log.mentioning(String(seq), seq).filter((event) => isReply(event) || messageSeqsOf(event).includes(seq));
}
