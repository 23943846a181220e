import type { Trust } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as contacts from "../../projections/contacts.js";
import { isSameKeys, type PublicKeys } from "../../sealed/keys.js";
import { internal } from "../operation.js";

interface Sighting {
  address: string;
  /** What the address's own relay says. Keys from inside an envelope are never pinned: one of them is unsigned. */
  keys: PublicKeys;
  /** Without it, an address that is no contact does not become one. */
  firstTrust?: Trust | undefined;
}

/** Pins keys on first use. After that, other keys are only noted, until the director accepts them. */
export const noteKeys = internal("note_keys", ({ address, keys, firstTrust }: Sighting, { tables }): Draft[] => {
  const contact = contacts.byAddress(tables, address);
  if (!contact) {
    const own = contacts.ownAddress(tables, address);
    const trust = firstTrust && (own && isSameKeys(own, keys) ? "mine" : firstTrust);
    return trust ? [{ type: "sealed.pinned", data: { address, ...keys, trust } }] : [];
  }
  if (isSameKeys(keys, contacts.offeredKeys(contact) ?? contact)) return [];
  return [{ type: "sealed.keys_offered", data: { address, keys: isSameKeys(keys, contact) ? null : keys } }];
});
