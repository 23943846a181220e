import { PostbookError, quoted } from "../../errors.js";
import type { EventData } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { isoTime } from "../../machine/clock.js";
import * as contacts from "../../projections/contacts.js";
import { isEndpoint } from "../../sealed/address.js";
import type { Identity } from "../../sealed/envelope.js";
import { identityOf } from "../../sealed/key-file.js";
import { relayOf } from "../../sealed/relay-client.js";
import { LINE } from "../input/fields.js";
import { action, internal } from "../operation.js";
import { requireOwnAddress } from "./own-address.js";

type Registration = EventData["sealed.endpoint_registered"];

export const recordEndpoint = internal("record_endpoint", (data: Registration, { tables }): Draft[] =>
  contacts.ownAddress(tables, data.address)?.endpoint === data.endpoint
    ? []
    : [{ type: "sealed.endpoint_registered", data }],
);

export const registerSelfhost = action({
  name: "register_selfhost",
  description: "Publish a URL for your sealed address in its relay's directory.",
  access: "named",
  openTo: ["session"],
  tool: { group: "sealed", order: 3, effect: "calls" },
  fields: { endpoint: LINE },
  required: ["endpoint"],

  async run(input, { home, query, apply }): Promise<Registration> {
    const endpoint = input.endpoint.trim().replace(/(?<!\/)\/+$/, "");
    if (!isEndpoint(endpoint))
      throw new PostbookError(
        "invalid_input",
        `${quoted(endpoint)} is not an endpoint.`,
        "Give an https:// URL, or an http:// one on localhost.",
      );
    const { address } = await query(requireOwnAddress);
    await relayOf(address).register(identityOf(home, address), endpoint);
    await apply(recordEndpoint, { address, endpoint });
    return { address, endpoint };
  },

  brief: ({ address }) => ({ address }),
});

/** A relay forgets an endpoint after a silent day, and it is then registered again. */
export async function beat(identity: Identity, endpoint: string): Promise<void> {
  const relay = relayOf(identity.address);
  await relay.heartbeat(identity).catch((error: PostbookError) => {
    if (error.code !== "not_found") throw error;
    return relay.register(identity, endpoint);
  });
}

export const heartbeat = action({
  name: "heartbeat",
  description: "Tell the directory now that your endpoint is alive. A running session does so by itself.",
  access: "named",
  openTo: ["session"],
  tool: { group: "sealed", order: 4, effect: "calls" },
  fields: {},

  async run(_input, { home, query }): Promise<Registration & { last_seen: string }> {
    const { address, endpoint } = await query(requireOwnAddress);
    if (!endpoint)
      throw new PostbookError(
        "not_found",
        `${address} has no endpoint.`,
        "Run `postbook sealed register-selfhost URL` (register_selfhost).",
      );
    await beat(identityOf(home, address), endpoint);
    return { address, endpoint, last_seen: isoTime(Date.now()) };
  },

  brief: () => ({}),
});
