import { PostbookError } from "../../errors.js";
import { OUTCOMES, type Outcome } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import { requireAsSeen } from "../as-seen.js";
import type { Context } from "../context.js";
import { FLAG, PRIORITY, PROSE, TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { askerOf, type Message, recipientsOf, requireMessage } from "./message.js";
import { post, requireText } from "./post.js";
import { SENDING } from "./sending.js";

export const reply = command({
  ...SENDING,
  name: "reply",
  description: "Answer a message. done or decline closes its work; progress leaves it open.",
  openTo: ["session", "actor", "account"],
  tool: { group: "mail", order: 5, effect: "sends", unlisted: ["priority", "all", "if_open"] },
  fields: {
    id: TEXT,
    body: PROSE,
    outcome: { type: "string", enum: OUTCOMES, description: "Default: done for a request, progress for a handoff" },
    priority: PRIORITY,
    quiet: FLAG,
    all: { ...FLAG, description: "To its other recipients too" },
    if_open: { ...FLAG, description: "Only if you still owe its answer" },
  },
  required: ["id", "body"],

  decide(input, context): Draft[] {
    const content = { body: requireText("body", input.body) };
    const parent = requireMessage(input.id, context);
    const work = threads.workFor(context.tables, parent.seq, context.actor.id);
    if (input.if_open)
      requireAsSeen(
        true,
        !!work && threads.isOpen(work),
        `That ${parent.data.type} is ${work?.status ?? "no longer yours"} now`,
      );
    const outcome = input.outcome ?? usualOutcome(parent, context);
    const type = outcome === "done" || outcome === "decline" ? "result" : "note";
    const others = input.all ? recipientsOf(parent, context).filter((agent) => isAnother(agent, context)) : [];
    const to = { recipients: [...new Set([...correspondents(parent, context), ...others])] };
    return post({ to, type, content, priority: input.priority, quiet: input.quiet, parent, outcome }, context);
  },
});

function isAnother(agent: string, { tables, actor }: Context): boolean {
  return agent !== actor.id && !roster.fieldOf(tables, agent, "is_retired");
}

function usualOutcome(message: Message, context: Context): Outcome | undefined {
  const { data } = message;
  if (!recipientsOf(message, context).includes(context.actor.id)) return undefined;
  return data.type === "request" ? "done" : data.type === "handoff" ? "progress" : undefined;
}

/** A reply goes to the sender alone. A follow-up to one's own message goes where that went. */
function correspondents(message: Message, context: Context): string[] {
  const asker = askerOf(message, context);
  const recipients = asker === context.actor.id ? recipientsOf(message, context) : [asker];
  if (recipients.length === 0)
    throw new PostbookError(
      "no_recipients",
      `Nobody has this ${message.data.type} now, so nobody would see a follow-up.`,
      "Cancel it and send it anew, or write once someone has it.",
    );
  if (message.data.sender_kind !== "system") return recipients;
  throw new PostbookError(
    "no_recipients",
    "Postbook itself sent that message, and reads no replies.",
    "It needs no answer.",
  );
}
