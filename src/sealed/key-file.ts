import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PostbookError } from "../errors.js";
import { parseJsonc } from "../jsonc.js";
import type { Identity } from "./envelope.js";
import { decode, encode, KEY_BYTES, type PrivateKeys } from "./keys.js";

export const BACK_UP_KEYS =
  "Private keys are in no log, export or backup. Back this up separately, since a lost key loses its address for good";

export function keysFolder(home: string): string {
  return join(home, "keys");
}

export function keyFile(home: string, address: string): string {
  return join(keysFolder(home), `${address}.json`);
}

/** On a log that several machines share, only one of them may have the keys. */
export function hasKeys(home: string, address: string): boolean {
  return existsSync(keyFile(home, address));
}

/** Reads Postbook's key file or agentmail's, which are the same. No error quotes any of it. */
export function readKeys(path: string): PrivateKeys {
  let fault = "it does not hold sign and box, of 32 bytes each";
  try {
    const { sign, box } = parseJsonc(readFileSync(path, "utf8"), path) as Record<string, string>;
    const [signBytes, boxBytes] = [decode(sign as string), decode(box as string)];
    if (signBytes.length === KEY_BYTES && boxBytes.length === KEY_BYTES)
      return { sign_priv: encode(signBytes), box_priv: encode(boxBytes) };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall)
      fault = `it cannot be read (${(error as NodeJS.ErrnoException).code})`;
  }
  throw new PostbookError(
    "invalid_input",
    `${path} is no key file: ${fault}.`,
    "Check the path, or restore the file from your backup.",
  );
}

export function identityOf(home: string, address: string): Identity {
  return { address, ...readKeys(keyFile(home, address)) };
}

/** The file appears whole and private, or not at all, and never replaces another. */
export function createKeyFile(path: string, { sign_priv: sign, box_priv: box }: PrivateKeys): void {
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, `${JSON.stringify({ box, sign }, null, 2)}\n`, { mode: 0o600, flush: true });
    linkSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
