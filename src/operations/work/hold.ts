import { PostbookError } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import * as threads from "../../projections/threads.js";
import { isSealed } from "../../sealed/address.js";
import type { DecisionContext } from "../context.js";
import { FLAG, TEXTS } from "../input/fields.js";
import { resolveAddresses } from "../mail/addresses.js";
import type { Letter } from "../mail/letter.js";
import { requireMessage } from "../mail/message.js";
import { post } from "../mail/post.js";

export const PREREQUISITES = { ...TEXTS, maxItems: LIMITS.prerequisites } as const;

/** The fields by which a request or a handoff waits its turn. */
export const HOLDING = {
  after: { ...PREREQUISITES, description: "Ids of work to be done first" },
  any: { ...FLAG, description: "Offer it; one takes it" },
} as const;

interface Assignment {
  to: string[];
  after?: string[] | undefined;
  any?: boolean | undefined;
}

/** Posts work. If it has to wait, or is an offer, the message has no recipients until a later event gives it some. */
export function postWork(
  { to: typed, after = [], any = false }: Assignment,
  letter: Omit<Letter, "to">,
  context: DecisionContext,
): Draft[] {
  const to = resolveAddresses(typed, context, { mayBeEmpty: any });
  if (after.length === 0 && !any) return post({ ...letter, to }, context);
  if (to.recipients.some(isSealed))
    throw new PostbookError(
      "invalid_input",
      "Work for a sealed address cannot wait or be offered, so nothing was sent.",
      "Send it by itself, when it is due.",
    );
  const named = to.named ?? (to.audiences ? [] : to.recipients);
  const data = {
    message_seq: context.log.head().seq + 1,
    after_seqs: [...new Set(after.map((id) => requireWork(id, context)))],
    is_offer: any,
    recipients: any ? named : to.recipients,
    audiences: any ? (to.audiences ?? []) : [],
    priority: letter.priority ?? 0,
  };
  const unaddressed = { ...to, recipients: [], named };
  return [...post({ ...letter, to: unaddressed, isHeld: true }, context), { type: "work.held", data }];
}

function requireWork(id: string, context: DecisionContext): number {
  const message = requireMessage(id, context);
  if (threads.isWork(message.data)) return message.seq;
  throw new PostbookError(
    "invalid_input",
    `Message ${threads.shortId(message.id)} is a ${message.data.type}, which is never done, so nothing was sent.`,
    "In after, give the ids of requests and handoffs.",
  );
}
