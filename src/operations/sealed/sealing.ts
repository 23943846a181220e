import { PostbookError } from "../../errors.js";
import type { WireFields } from "../../events/content.js";
import { sha256 } from "../../events/hash.js";
import { LIMITS } from "../../limits.js";
import * as contacts from "../../projections/contacts.js";
import { isSealed } from "../../sealed/address.js";
import type { Context } from "../context.js";
import { bodyOf } from "../mail/body.js";
import type { Letter, Sealing } from "../mail/letter.js";
import { messageAt, threadSeqOf } from "../mail/message.js";
import { undeliverable } from "./delivery.js";
import { requireOwnAddress } from "./own-address.js";

/** Both addresses are in it, so that nobody gets into a thread by guessing what others call it. */
export function linkOf(own: string, peer: string, field: "id" | "thread", value: string): string {
  return sha256(JSON.stringify([own, peer, field, value])).slice(0, 32);
}

export function linksOf(own: string, peer: string, { id, thread }: WireFields): string[] {
  return [linkOf(own, peer, "id", id), linkOf(own, peer, "thread", thread)];
}

/** What a message needs if any of its recipients is a sealed address. Its wire id is fixed here, so a retry is no new message. */
export function sealingOf(id: string, letter: Letter, context: Context): Sealing | undefined {
  const peers = letter.to.recipients.filter(isSealed);
  if (peers.length === 0) return undefined;
  const { parent, type } = letter;
  const { address } = requireOwnAddress(context, parent?.data.sealed?.address);
  refuseUnsealable(letter, peers, context);
  const earlier = parent && context.log.content(parent.seq)?.wire;
  const wire: WireFields = {
    id: sha256(id).slice(0, 32),
    thread: earlier?.thread ?? sha256(parent ? messageAt(threadSeqOf(parent), context).id : id).slice(-16),
    kind: type === "request" ? "task_request" : type === "result" ? "reply" : "message",
    in_reply_to: earlier?.id ?? null,
  };
  return { sealed: { address, links: peers.flatMap((peer) => linksOf(address, peer, wire)) }, wire };
}

function refuseUnsealable({ type, content }: Letter, peers: string[], { tables }: Context): void {
  if (type === "handoff")
    throw new PostbookError("invalid_input", "A handoff cannot go to a sealed address.", "Send a request instead.");
  const sizes = [
    [peers.length, LIMITS.sealedRecipients, "sealed addresses"],
    [[...bodyOf(content)].length, LIMITS.sealedCharacters, "characters"],
  ] as const;
  for (const [size, limit, unit] of sizes)
    if (size > limit)
      throw new PostbookError(
        "too_large",
        `Sealed mail is limited to ${limit} ${unit}, and this has ${size}, so nothing was sent.`,
        "Split it.",
      );
  for (const peer of peers) {
    const contact = contacts.byAddress(tables, peer);
    if (contact?.trust === "blocked") throw undeliverable(peer, "blocked");
    if (contact?.offered_sign) throw undeliverable(peer, "keys_changed");
  }
}
