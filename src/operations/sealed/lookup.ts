import type { Trust } from "../../events/catalog.js";
import * as contacts from "../../projections/contacts.js";
import { isEndpoint, partsOf } from "../../sealed/address.js";
import { isSameKeys, type PublicKeys, safetyNumber } from "../../sealed/keys.js";
import { RelayClient } from "../../sealed/relay-client.js";
import { configuredRelay } from "../../settings.js";
import { briefly } from "../brief.js";
import { TEXT } from "../input/fields.js";
import { action } from "../operation.js";
import { addressesInReach, requireAddress, requireDomain } from "./own-address.js";
import { noteKeys } from "./pinning.js";

export interface LookedUp extends PublicKeys {
  address: string;
  safety_number: string;
  /** Null if it is no contact. */
  trust: Trust | null;
  /** That of the pinned keys, if the relay now gives others. */
  pinned_safety_number?: string;
  endpoint?: { url: string; stale: boolean };
}

export const lookup = action({
  name: "lookup",
  description: "A sealed address's public keys and safety number, from its relay. It pins nothing.",
  access: "anyone",
  openTo: ["session"],
  tool: { group: "sealed", order: 2, effect: "calls" },
  fields: { address: TEXT },
  required: ["address"],

  async run(input, { home, query, apply }): Promise<LookedUp> {
    const address = requireAddress(input.address);
    const [own] = await query(addressesInReach);
    const ownDomain = own ? partsOf(own.address).domain : requireDomain(configuredRelay(home) ?? "relay.invalid");
    const relay = new RelayClient(partsOf(address).domain, ownDomain);
    const keys = await relay.keysOf(address);
    await apply(noteKeys, { address, keys });
    const contact = await query(({ tables }) => contacts.byAddress(tables, address));
    // Some relays let anyone register any address, so a record counts only under the right key.
    const record = await relay.directoryRecord(address).catch(() => undefined);
    const url = record?.sign_pub === (contact ?? keys).sign_pub && String(record.endpoint);
    return {
      address,
      ...keys,
      safety_number: safetyNumber(keys),
      trust: contact?.trust ?? null,
      ...(contact && !isSameKeys(contact, keys) && { pinned_safety_number: safetyNumber(contact) }),
      ...(url && isEndpoint(url) && { endpoint: { url, stale: record.stale !== false } }),
    };
  },

  brief: ({ safety_number, trust, pinned_safety_number, endpoint }) =>
    briefly({ safety_number, trust, pinned_safety_number, endpoint: endpoint && briefly(endpoint) }),
});
