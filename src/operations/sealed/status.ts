import * as outbox from "../../projections/outbox.js";
import * as roster from "../../projections/roster.js";
import { hasKeys } from "../../sealed/key-file.js";
import { safetyNumber } from "../../sealed/keys.js";
import { configuredRelay } from "../../settings.js";
import { messageAt } from "../mail/message.js";
import { query } from "../operation.js";
import { readNote } from "./check.js";
import { problemOf } from "./delivery.js";
import { addressesInReach } from "./own-address.js";
import { countsOf, type SealedCounts } from "./waiting.js";

export interface AddressView {
  address: string;
  agent: string;
  safety_number: string;
  /** Without its keys, this machine neither posts nor picks up for it. */
  has_keys: boolean;
  endpoint: string | null;
  last_check: string | null;
  last_error: string | null;
}

export interface SealedStatus extends SealedCounts {
  relay: string | null;
  addresses: AddressView[];
  outbox: { id: string; to: string; failures: number; problem: string | null }[];
}

export const sealedStatus = query({
  name: "sealed_status",
  description: "Your sealed addresses, how their last pick-up went, and what is waiting or queued.",
  access: "anyone",
  openTo: ["session", "reader"],
  fields: {},

  run(_input, context): SealedStatus {
    const { tables, home } = context;
    const addresses = addressesInReach(context).map((own): AddressView => {
      const { address, endpoint } = own;
      const { last_check = null, last_error = null } = readNote(home, address);
      const agent = roster.nameOf(tables, own.agent);
      return {
        address,
        agent,
        safety_number: safetyNumber(own),
        has_keys: hasKeys(home, address),
        endpoint,
        last_check,
        last_error,
      };
    });
    const queued = outbox.queued(tables).filter(({ sender }) => addresses.some(({ address }) => address === sender));
    return {
      relay: configuredRelay(home) ?? null,
      addresses,
      ...countsOf(context),
      outbox: queued.map(({ message_seq, recipient: to, failures, cause }) => ({
        id: messageAt(message_seq, context).id,
        to,
        failures,
        problem: cause && problemOf(cause),
      })),
    };
  },
});
