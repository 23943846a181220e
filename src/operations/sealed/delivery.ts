import { PostbookError } from "../../errors.js";
import type { PostFailure } from "../../events/catalog.js";
import * as outbox from "../../projections/outbox.js";
import type { Context } from "../context.js";
import type { Message } from "../mail/message.js";

/** Each cause in words, and the next step. ADDRESS stands for the recipient's. */
const FAILURES: Record<PostFailure, [string, string]> = {
  unreachable: ["its relay cannot be reached", "Check the domain, or send it again later."],
  busy: ["its relay is busy or its mailbox is full", "Send it again later."],
  unknown_address: ["its relay knows no such name", "Check the address."],
  keys_changed: [
    "its keys have changed",
    "The director compares safety numbers, and runs `postbook sealed accept-keys ADDRESS`.",
  ],
  blocked: ["it is blocked", "The director can run `postbook sealed trust ADDRESS known`."],
  private_host: ["its relay is on a private network", "Use an address on a public relay, or on your own."],
  refused: ["its relay has refused the message", "Try a shorter one."],
  erased: ["the message has been erased", "Send it again if it is still needed."],
};

export function problemOf(cause: PostFailure): string {
  return FAILURES[cause][0];
}

export function undeliverable(address: string, cause: PostFailure): PostbookError {
  return new PostbookError(
    cause === "keys_changed" ? cause : "undeliverable",
    `Nothing was sent to ${address}: ${problemOf(cause)}.`,
    FAILURES[cause][1].replace("ADDRESS", address),
  );
}

export function sealedDelivery(
  { seq }: Message,
  address: string,
  { tables }: Context,
): { delivery: outbox.PostState; problem?: string } {
  const { state, cause } = outbox.posting(tables, seq, address) as outbox.Posting;
  return { delivery: state, ...(cause && { problem: problemOf(cause) }) };
}

/** A message that has reached nobody, and never will, must not look sent. */
export function refuseUndelivered({ seq, data }: Message, { tables }: Context): void {
  if (!data.sealed) return;
  const postings = data.recipients.map((party) => outbox.posting(tables, seq, party));
  const [first] = postings;
  if (first?.cause && postings.every((posting) => posting?.state === "failed"))
    throw undeliverable(first.recipient, first.cause);
}
