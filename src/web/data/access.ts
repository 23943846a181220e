import { Cell } from "./cell.js";
import { store, stored } from "./storage.js";
import { toast } from "./toast.js";

const STORED_KEY = "postbook.key";
/** Anything else cannot be sent in a header. */
const SENDABLE = /^[ -~]+$/;

/** `open` is a server without a director key, which lets anyone read and nobody write. */
export type Access = "unknown" | "open" | "keyed" | "missing" | "refused";

export const access = new Cell<Access>("unknown");
/** A server may have a key, and let anyone read all the same. */
export const isReadByAnyone = new Cell(false);

export function directorKey(): string | null {
  return access.value === "open" ? null : stored(STORED_KEY);
}

/** It replaces the stored key only once the server has taken it, since a link may be outdated. */
let offered: string | undefined;

/** Takes a key, or the whole link that holds one. */
export function offerKey(typed: string): void {
  offered = keyIn(typed) ?? typed.trim();
  access.set("unknown");
}

/** Gives the access that there is to a server that has a key. */
export async function settleOffer(isAccepted: (key: string) => Promise<boolean>): Promise<Access> {
  const key = offered;
  const isRefused = key !== undefined && !(SENDABLE.test(key) && (await isAccepted(key)));
  offered = undefined;
  if (key && !isRefused) store(STORED_KEY, key);
  if (!stored(STORED_KEY)) return isRefused ? "refused" : "missing";
  if (isRefused) toast.set({ text: "That link's key is outdated, so this browser has kept its own" });
  return "keyed";
}

export function forgetKey(reason: "missing" | "refused"): void {
  store(STORED_KEY, null);
  access.set(reason);
}

export function watchKeyInLink(): void {
  const take = (): void => {
    const link = location.hash;
    if (keyIn(link) === null) return;
    history.replaceState(null, "", `${location.pathname}#/`);
    offerKey(link);
  };
  take();
  addEventListener("hashchange", take);
}

function keyIn(link: string): string | null {
  const [, encoded] = /#key=(\S*)/.exec(link) ?? [];
  return encoded === undefined ? null : new URLSearchParams(`key=${encoded.replaceAll("+", "%2B")}`).get("key");
}
