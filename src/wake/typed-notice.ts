import type { Wake } from "../operations/wake/next-wake.js";

/** A harness may take an Enter that follows sooner as part of the text. */
export const TYPING_MILLISECONDS = 500;

/** It is too short to wrap, so it can be found again exactly. Its number is in letters, since a digit would choose from a menu. */
export function typedNotice({ seq }: Wake): string {
  const letters = [...String(seq)].map((digit) => "bcdfghjklm"[Number(digit)]);
  return `Postbook: check your inbox. (${letters.join("")})`;
}
