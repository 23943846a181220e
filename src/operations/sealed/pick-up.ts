import type { Draft } from "../../events/event.js";
import * as arrivals from "../../projections/arrivals.js";
import * as contacts from "../../projections/contacts.js";
import type { Identity } from "../../sealed/envelope.js";
import { PAGE_ENVELOPES, relayOf } from "../../sealed/relay-client.js";
import { internal, type TaskContext } from "../operation.js";
import { noteKeys } from "./pinning.js";
import { unseal } from "./unsealing.js";

/** A mailbox holds five. A relay that never runs out must not keep us for ever. */
const MOST_PAGES = 10;
const RECHECKED_SENDERS = 20;
const RECHECK_MILLISECONDS = 30 * 24 * 60 * 60 * 1000;

export interface PickedUp {
  /** Newly stored, whether for an inbox, for requests or to be held. */
  received: number;
  /** Envelopes that could not be opened, or name no sender. */
  dropped: number;
}

export const recordArrivals = internal("record_arrivals", (drafts: Draft<"sealed.received">[], { tables }): Draft[] =>
  drafts.filter(
    ({ data }, index) =>
      !arrivals.hasArrived(tables, data) && drafts.findIndex((other) => other.data.digest === data.digest) === index,
  ),
);

/** Asks each sender's relay for its keys. If that fails the mail stays as it stands, and is looked at again later. */
async function confirmSenders(
  claims: { from: string; signer: string | null }[],
  own: string,
  { query, apply }: TaskContext,
): Promise<void> {
  const signed = claims.filter(({ signer }) => signer);
  const confirm = async (address: string): Promise<void> => {
    // A lookup would tell a blocked sender that its mail has been picked up.
    if ((await query(({ tables }) => contacts.byAddress(tables, address)))?.trust === "blocked") return;
    const keys = await relayOf(address, own)
      .keysOf(address)
      .catch(() => undefined);
    const isGenuine = signed.some(({ from, signer }) => from === address && signer === keys?.sign_pub);
    if (keys) await apply(noteKeys, { address, keys, firstTrust: isGenuine ? "unknown" : undefined });
  };
  await Promise.all([...new Set(signed.map(({ from }) => from))].map(confirm));
}

/** The relay is told to delete mail only once that is committed. After a crash in between, it is known when it comes again. */
export async function pickUp(identity: Identity, context: TaskContext): Promise<PickedUp> {
  const relay = relayOf(identity.address);
  const outcome = { received: 0, dropped: 0 };
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const page = await relay.fetch(identity);
    if (page.length === 0) break;
    const drafts = page.flatMap(({ envelope }) => unseal(identity, envelope) ?? []);
    await confirmSenders(
      drafts.map(({ data }) => data),
      identity.address,
      context,
    );
    outcome.received += (await context.apply(recordArrivals, drafts)).length;
    outcome.dropped += page.length - drafts.length;
    await relay.acknowledge(
      identity,
      page.map(({ id }) => id),
    );
    if (page.length < PAGE_ENVELOPES) break;
  }
  return outcome;
}

/** Mail that was held because a relay was down, or behind, is not held for good. */
export async function recheckHeld(own: string, context: TaskContext): Promise<void> {
  const held = await context.query(({ tables, now }) =>
    arrivals
      .waiting(tables)
      .filter(({ standing }) => standing === "unconfirmed" || standing === "forged" || standing === "keys_changed")
      .filter(
        ({ recipient, received_at }) => recipient === own && now - Date.parse(received_at) < RECHECK_MILLISECONDS,
      ),
  );
  // At random, so that a flood of forgeries cannot keep one real sender out.
  const senders = [...new Set(held.map(({ sender }) => sender))]
    .sort(() => Math.random() - 0.5)
    .slice(0, RECHECKED_SENDERS);
  const claims = held.flatMap(({ sender: from, signer }) => (senders.includes(from) ? { from, signer } : []));
  await confirmSenders(claims, own, context);
}
