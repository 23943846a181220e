import { PostbookError } from "../../errors.js";
import { TRUST_LEVELS, type Trust } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as contacts from "../../projections/contacts.js";
import { safetyNumber } from "../../sealed/keys.js";
import { requireAsSeen } from "../as-seen.js";
import type { Context } from "../context.js";
import { TEXT } from "../input/fields.js";
import { command, query } from "../operation.js";
import { requireAddress } from "./own-address.js";

export interface ContactView {
  address: string;
  trust: Trust;
  safety_number: string;
  /** That of the keys which its relay gives now, until they are accepted. */
  new_safety_number?: string;
  first_seen: string;
}

function contactView(contact: contacts.Contact): ContactView {
  const { address, trust, first_seen } = contact;
  const offered = contacts.offeredKeys(contact);
  return {
    address,
    trust,
    safety_number: safetyNumber(contact),
    ...(offered && { new_safety_number: safetyNumber(offered) }),
    first_seen,
  };
}

function requireContact(raw: string, { tables }: Context): contacts.Contact {
  const contact = contacts.byAddress(tables, requireAddress(raw));
  if (contact) return contact;
  throw new PostbookError(
    "not_found",
    `${requireAddress(raw)} is no contact.`,
    "An address becomes one with the first mail to it, or the first from it that its relay confirms.",
  );
}

const TRUST = { type: "string", enum: TRUST_LEVELS } as const;

const ABOUT_A_CONTACT = {
  access: "director",
  result: (_events: unknown, { address }: { address: string }, context: Context): { contact: ContactView } => ({
    contact: contactView(requireContact(address, context)),
  }),
} as const;

export const listContacts = query({
  name: "list_contacts",
  description: "The sealed addresses whose keys are pinned, with their trust and safety numbers.",
  access: "anyone",
  openTo: ["session", "reader"],
  fields: {},
  run: (_input, { tables }): { contacts: ContactView[] } => ({ contacts: contacts.all(tables).map(contactView) }),
});

export const setTrust = command({
  ...ABOUT_A_CONTACT,
  name: "set_trust",
  description: "Trust or block a contact. Trusting it moves its waiting mail to the inbox.",
  fields: { address: TEXT, trust: TRUST, if_trust: { ...TRUST, description: "Only if it still has this" } },
  required: ["address", "trust"],

  decide({ trust, ...input }, context): Draft[] {
    const { address, trust: before } = requireContact(input.address, context);
    if (trust !== before) requireAsSeen(input.if_trust, before, `${address} is ${before} now`);
    return trust === before ? [] : [{ type: "sealed.trust_set", data: { address, trust } }];
  },
});

export const acceptKeys = command({
  ...ABOUT_A_CONTACT,
  name: "accept_keys",
  description: "Pin a contact's changed keys: exactly those with this safety number.",
  fields: { address: TEXT, safety_number: TEXT },
  required: ["address", "safety_number"],

  decide(input, context): Draft[] {
    const contact = requireContact(input.address, context);
    const { address, trust } = contact;
    const offered = contacts.offeredKeys(contact);
    if (safetyNumber(offered ?? contact).replace(/\D/g, "") === input.safety_number.replace(/\D/g, ""))
      return offered ? [{ type: "sealed.pinned", data: { address, ...offered, trust } }] : [];
    throw new PostbookError(
      "keys_changed",
      `That is not the safety number of the keys that ${address}'s relay gives, so nothing was accepted.`,
      "Check it with their owner by another way. If it is right, someone is in between.",
    );
  },
});
