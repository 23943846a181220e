import { PostbookError, quoted } from "../../errors.js";
import * as contacts from "../../projections/contacts.js";
import { isDomain, tidyAddress } from "../../sealed/address.js";
import type { Context } from "../context.js";

export function requireAddress(raw: string): string {
  const address = tidyAddress(raw);
  if (address) return address;
  throw new PostbookError(
    "invalid_input",
    `${quoted(raw)} is not a sealed address.`,
    "Write it like sam@post.example.com.",
  );
}

export function requireDomain(typed: string | undefined): string {
  const domain =
    typed
      ?.trim()
      .toLowerCase()
      .replace(/^https?:\/\/|(?<!\/)\/+$/g, "") ?? "";
  if (isDomain(domain)) return domain;
  throw new PostbookError(
    "invalid_input",
    typed === undefined ? "No relay is set." : `${quoted(typed)} is not a relay's domain.`,
    "Give one like post.example.com, with --relay or POSTBOOK_RELAY. `postbook relay` runs your own.",
  );
}

/** The addresses that the caller may look after: its own, and for the director all. The newest comes first. */
export function addressesInReach({ tables, actor }: Context): contacts.OwnAddress[] {
  return contacts.ownAddresses(tables).filter(({ agent }) => agent === actor.id || actor.kind === "director");
}

/** The address that the caller writes from: `preferred` if that is its own, or else its newest. */
export function requireOwnAddress({ tables, actor }: Context, preferred?: string): contacts.OwnAddress {
  const owned = contacts.ownAddresses(tables).filter(({ agent }) => agent === actor.id);
  const own = owned.find(({ address }) => address === preferred) ?? owned[0];
  if (own) return own;
  throw new PostbookError(
    "no_identity",
    "You have no sealed address.",
    "Claim one with `postbook sealed claim NAME` (claim_address).",
  );
}
