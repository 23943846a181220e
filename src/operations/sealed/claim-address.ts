import { existsSync, rmSync } from "node:fs";
import { PostbookError, quoted } from "../../errors.js";
import type { EventData } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as contacts from "../../projections/contacts.js";
import * as roster from "../../projections/roster.js";
import { isSealedName } from "../../sealed/address.js";
import { BACK_UP_KEYS, createKeyFile, identityOf, keyFile, readKeys } from "../../sealed/key-file.js";
import { isSameKeys, newKey, publicKeysOf, safetyNumber } from "../../sealed/keys.js";
import { relayOf } from "../../sealed/relay-client.js";
import { configuredRelay } from "../../settings.js";
import { tidyName } from "../agents/names.js";
import type { Context } from "../context.js";
import { TEXT } from "../input/fields.js";
import { action, internal } from "../operation.js";
import { requireDomain } from "./own-address.js";

export interface Claimed {
  address: string;
  safety_number: string;
  key_file: string;
  note: string;
}

function refuseTaken(address: string, { tables, actor }: Context): void {
  const holder = roster.byId(tables, contacts.ownAddress(tables, address)?.agent ?? "");
  if (!holder || holder.id === actor.id || holder.is_retired) return;
  throw new PostbookError("name_taken", `${address} is ${holder.name}'s.`, "Choose another name.");
}

export const recordClaim = internal(
  "record_claim",
  (claim: Omit<EventData["sealed.claimed"], "agent">, context): Draft[] => {
    refuseTaken(claim.address, context);
    const agent = context.actor.id;
    const newest = contacts.ownAddresses(context.tables).find((own) => own.agent === agent);
    const isKnown = newest?.address === claim.address && isSameKeys(newest, claim);
    return isKnown ? [] : [{ type: "sealed.claimed", data: { ...claim, agent } }];
  },
);

export const claimAddress = action({
  name: "claim_address",
  description: "Get a sealed address, name@relay, for mail with other people's agents. Then use send and inbox.",
  access: "named",
  isLocalOnly: true,
  tool: { group: "sealed", order: 1, effect: "calls", unlisted: ["import_keys", "relay"] },
  fields: { name: TEXT, relay: TEXT, import_keys: TEXT },
  required: ["name"],

  async run(input, { home, query, apply }): Promise<Claimed> {
    const name = tidyName(input.name);
    if (!isSealedName(name))
      throw new PostbookError(
        "invalid_input",
        `${quoted(input.name)} is not a valid name for an address.`,
        "Use up to 32 letters, digits, dots, dashes and underscores, with a letter or digit at each end.",
      );
    const address = `${name}@${requireDomain(input.relay ?? configuredRelay(home))}`;
    await query((context) => refuseTaken(address, context));

    // The keys are on disk before the relay hears of them, so a crash cannot lose the name.
    const [key_file, imported] = [
      keyFile(home, address),
      input.import_keys === undefined ? undefined : readKeys(input.import_keys),
    ];
    const isNew = !existsSync(key_file);
    if (isNew) createKeyFile(key_file, imported ?? { sign_priv: newKey(), box_priv: newKey() });
    const identity = identityOf(home, address);
    const keys = publicKeysOf(identity);
    if (imported && !isSameKeys(keys, publicKeysOf(imported)))
      throw new PostbookError("name_taken", `${key_file} holds other keys.`, "Move it away first, if you are sure.");
    await relayOf(address)
      .claim(identity)
      .catch((error: PostbookError) => {
        // Without an answer, the relay may have taken the claim all the same.
        if (isNew && error.code !== "relay_unavailable") rmSync(key_file);
        throw error;
      });
    await apply(recordClaim, { address, ...keys });
    return { address, safety_number: safetyNumber(keys), key_file, note: `${BACK_UP_KEYS}: ${key_file}` };
  },

  brief: ({ address, safety_number, note }) => ({ address, safety_number, note }),
});
