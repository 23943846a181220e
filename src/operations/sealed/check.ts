import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { PostbookError } from "../../errors.js";
import { isoTime } from "../../machine/clock.js";
import type { OwnAddress } from "../../projections/contacts.js";
import * as inbox from "../../projections/inbox.js";
import { hasKeys, identityOf } from "../../sealed/key-file.js";
import { action, type TaskContext } from "../operation.js";
import { addressesInReach, requireOwnAddress } from "./own-address.js";
import { type PickedUp, pickUp, recheckHeld } from "./pick-up.js";
import { isDue, postQueued } from "./posting.js";
import { beat } from "./selfhost.js";
import { countsOf, type SealedCounts } from "./waiting.js";

const UPKEEP_MILLISECONDS = 5 * 60 * 1000;

/** Neither log nor projection, and it may be lost. */
export interface CheckNote {
  last_check?: string;
  last_upkeep?: string;
  last_error?: string | null;
}

function notePath(home: string, address: string): string {
  return join(home, "cache", `sealed-${address}.json`);
}

export function readNote(home: string, address: string): CheckNote {
  return existsSync(notePath(home, address)) ? JSON.parse(readFileSync(notePath(home, address), "utf8")) : {};
}

function amendNote(home: string, address: string, changes: CheckNote): void {
  const path = notePath(home, address);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, JSON.stringify({ ...readNote(home, address), ...changes }), { mode: 0o600 });
}

export function hasPassed(milliseconds: number, since: string | undefined): boolean {
  return since === undefined || Math.abs(Date.now() - Date.parse(since)) >= milliseconds;
}

/** One round with the relays for one address. Unless it was `asked` for, it retries and beats only when that is due. */
export async function exchange(own: OwnAddress, why: "asked" | "timer", context: TaskContext): Promise<PickedUp> {
  const [{ home }, { address }, now] = [context, own, Date.now()];
  const hasUpkeep = why === "asked" || hasPassed(UPKEEP_MILLISECONDS, readNote(home, address).last_upkeep);
  // Noted first, so that the other processes on this machine leave the round to this one.
  amendNote(home, address, { last_check: isoTime(now), ...(hasUpkeep && { last_upkeep: isoTime(now) }) });
  try {
    await postQueued((posting) => posting.sender === address && (why === "asked" || isDue(posting, now)), context);
    if (hasUpkeep) await recheckHeld(address, context);
    const identity = identityOf(home, address);
    const pickedUp = await pickUp(identity, context);
    if (hasUpkeep && own.endpoint) await beat(identity, own.endpoint);
    amendNote(home, address, { last_error: null });
    return pickedUp;
  } catch (error) {
    amendNote(home, address, { last_error: PostbookError.from(error).message });
    throw error;
  }
}

export const checkSealed = action({
  name: "check_sealed",
  description: "Pick up sealed mail now, and try again to post what is queued.",
  access: "anyone",
  openTo: ["session"],
  fields: {},

  async run(_input, context): Promise<PickedUp & SealedCounts & { unread: number }> {
    const addresses = await context.query((snapshot) => {
      const inReach = addressesInReach(snapshot);
      const here = inReach.filter(({ address }) => hasKeys(context.home, address));
      // With none, the error says whether the address or its keys are missing.
      return here.length > 0 ? here : [inReach[0] ?? requireOwnAddress(snapshot)];
    });
    const total = { received: 0, dropped: 0 };
    for (const outcome of await Promise.allSettled(addresses.map((own) => exchange(own, "asked", context)))) {
      if (outcome.status === "rejected") throw outcome.reason;
      total.received += outcome.value.received;
      total.dropped += outcome.value.dropped;
    }
    return context.query((snapshot) => ({
      ...total,
      ...countsOf(snapshot),
      unread: inbox.unreadCount(snapshot.tables, snapshot.actor.id),
    }));
  },
});
