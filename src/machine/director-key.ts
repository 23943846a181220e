import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { PostbookError } from "../errors.js";
import { newToken } from "./random.js";

export function areTokensRequired(): boolean {
  return process.env.POSTBOOK_TOKENS_REQUIRED?.trim().toLowerCase() !== "false";
}

function keyPath(home: string): string {
  return join(home, "director-key");
}

export function rotateDirectorKey(home: string): string {
  const key = newToken();
  writeFileAtomic.sync(keyPath(home), `${key}\n`, { mode: 0o600 });
  return key;
}

/** It is read at each request, so a rotation takes effect at once. An empty key is none, and can match nothing. */
export function directorKey(home: string): string | undefined {
  const key =
    process.env.POSTBOOK_DIRECTOR_KEY?.trim() ||
    (existsSync(keyPath(home)) && readFileSync(keyPath(home), "utf8").trim());
  if (!key || /^[!-~]+$/.test(key)) return key || undefined;
  throw new PostbookError(
    "invalid_input",
    "The director key holds a space or a character outside ASCII, which a header cannot carry.",
    "Choose another.",
  );
}
