import { PostbookError } from "../../errors.js";
import type { PostFailure } from "../../events/catalog.js";
import type { Draft, LoggedEvent } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import { recordFault } from "../../machine/faults.js";
import * as contacts from "../../projections/contacts.js";
import * as outbox from "../../projections/outbox.js";
import * as threads from "../../projections/threads.js";
import { isSealed } from "../../sealed/address.js";
import { sealEnvelope } from "../../sealed/envelope.js";
import { hasKeys, identityOf } from "../../sealed/key-file.js";
import { isSameKeys } from "../../sealed/keys.js";
import { relayOf } from "../../sealed/relay-client.js";
import type { Context } from "../context.js";
import { bodyOf, subjectOf } from "../mail/body.js";
import { messageAt } from "../mail/message.js";
import { notice } from "../mail/notice.js";
import { advance } from "../mail/receipts.js";
import { internal, type TaskContext } from "../operation.js";
import { undeliverable } from "./delivery.js";
import { noteKeys } from "./pinning.js";

/** Longer than an attempt can take, so that the sender's own first one is left alone. */
const FIRST_RETRY_SECONDS = 3 * LIMITS.relaySeconds;
const LONGEST_RETRY_SECONDS = 30 * 60;
const CAUSES: Record<string, PostFailure> = {
  relay_unavailable: "unreachable",
  rate_limited: "busy",
  not_found: "unknown_address",
  forbidden: "private_host",
};

const isPassing = (cause: PostFailure | undefined): boolean => cause === "unreachable" || cause === "busy";

export function isDue({ failures, state_at }: outbox.Posting, now: number): boolean {
  const seconds = Math.min(FIRST_RETRY_SECONDS * 2 ** Math.max(0, failures - 1), LONGEST_RETRY_SECONDS);
  return Math.abs(now - Date.parse(state_at)) >= seconds * 1000;
}

export const recordAttempt = internal(
  "record_attempt",
  (
    { message_seq, recipient: to, cause }: Omit<outbox.Posting, "cause"> & { cause?: PostFailure },
    context,
  ): Draft[] => {
    const { tables, now } = context;
    if (outbox.posting(tables, message_seq, to)?.state !== "queued") return [];
    if (!cause) return [{ type: "sealed.posted", data: { message_seq, to } }];
    const { id, actor, time } = messageAt(message_seq, context);
    const is_final = !isPassing(cause) || now - Date.parse(time) > LIMITS.postForSeconds * 1000;
    const failed: Draft = { type: "sealed.post_failed", data: { message_seq, to, cause, is_final } };
    if (!is_final) return [failed];
    const { message, hint } = undeliverable(to, cause);
    const work = threads.workFor(tables, message_seq, to);
    return [
      failed,
      ...(work && threads.isOpen(work) ? [advance(work, "cancelled")] : []),
      notice("undelivered", [work?.sender ?? actor], `${threads.shortId(id)} was not delivered`, `${message} ${hint}`),
    ];
  },
);

/** The inner message. It is the same at every attempt, so the recipient knows a retry for what it is. */
function wireMessage(seq: number, context: Context): object | undefined {
  const { time, data } = messageAt(seq, context);
  const content = context.log.content(seq);
  return (
    content && {
      ...content.wire,
      subject: subjectOf(content) ?? "",
      text: bodyOf(content),
      recipients: data.recipients.filter(isSealed),
      sent_at: Math.floor(Date.parse(time) / 1000),
    }
  );
}

/** Undefined if the recipient's relay has taken it. */
async function attempt(posting: outbox.Posting, { home, query, apply }: TaskContext): Promise<PostFailure | undefined> {
  const { message_seq, recipient: address, sender } = posting;
  const [identity, relay] = [identityOf(home, sender), relayOf(address, sender)];
  const contactNow = (): Promise<contacts.Contact | undefined> =>
    query(({ tables }) => contacts.byAddress(tables, address));
  if ((await contactNow())?.trust === "blocked") return "blocked";
  const keys = await relay.keysOf(address).catch(causeOf);
  if (typeof keys === "string") return keys;
  await apply(noteKeys, { address, keys, firstTrust: "known" });
  if (!isSameKeys(keys, (await contactNow()) as contacts.Contact)) return "keys_changed";
  const message = await query((context) => wireMessage(message_seq, context));
  if (!message) return "erased";
  try {
    await relay.post(address, sealEnvelope(message, identity, { address, ...keys }));
    return undefined;
  } catch (error) {
    return causeOf(error);
  }
}

function causeOf(error: unknown): PostFailure {
  return CAUSES[PostbookError.from(error).code] ?? "refused";
}

/**
 * Posts the queued mail for each address that has a chosen posting, oldest first. One that has to wait holds
 * back the later ones for its address, and no others.
 */
export async function postQueued(isChosen: (posting: outbox.Posting) => boolean, context: TaskContext): Promise<void> {
  const queue = (await context.query(({ tables }) => outbox.queued(tables))).filter(({ sender }) =>
    hasKeys(context.home, sender),
  );
  const postTo = async (address: string): Promise<void> => {
    for (const posting of queue.filter(({ recipient }) => recipient === address)) {
      const cause = await attempt(posting, context);
      await context.apply(recordAttempt, { ...posting, cause });
      if (isPassing(cause)) return;
    }
  };
  const outcomes = await Promise.allSettled(
    [...new Set(queue.filter(isChosen).map(({ recipient }) => recipient))].map(postTo),
  );
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}

export function postAtOnce([message]: LoggedEvent[], _input: unknown, context: TaskContext): Promise<void> | undefined {
  if (message?.type !== "message.sent" || !message.data.sealed) return undefined;
  // The mail is stored, so a failure here must not look like the send's own; the next round makes it up.
  return postQueued(({ message_seq }) => message_seq === message.seq, context).catch((error) =>
    recordFault("sealed mail", error, context.home),
  );
}
