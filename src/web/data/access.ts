import { Cell } from "./cell.js";

const STORED_KEY = "postbook.key";
/** Anything else cannot be sent in a header. */
const SENDABLE = /^[ -~]+$/;

/** `open` is a server without a director key, which lets anyone read and nobody write. */
export type Access = "unknown" | "open" | "keyed" | "missing" | "refused";

export const access = new Cell<Access>("unknown");

export function directorKey(): string | null {
  return access.value === "open" ? null : localStorage.getItem(STORED_KEY);
}

/** Takes a key, or the whole link that holds one. */
export function offerKey(typed: string): void {
  const key = keyIn(typed) ?? typed.trim();
  if (SENDABLE.test(key)) localStorage.setItem(STORED_KEY, key);
  access.set(SENDABLE.test(key) ? "unknown" : "refused");
}

export function forgetKey(reason: "missing" | "refused"): void {
  localStorage.removeItem(STORED_KEY);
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
