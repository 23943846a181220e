import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PostbookError } from "../errors.js";

export function areTokensRequired(): boolean {
  return process.env.POSTBOOK_TOKENS_REQUIRED?.trim().toLowerCase() !== "false";
}

export function directorKeyPath(home: string): string {
  return join(home, "director-key");
}

/** It is read at each request, so a rotation takes effect at once. An empty key is none, and can match nothing. */
export function directorKey(home: string): string | undefined {
  const key =
    process.env.POSTBOOK_DIRECTOR_KEY?.trim() ||
    (existsSync(directorKeyPath(home)) && readFileSync(directorKeyPath(home), "utf8").trim());
  if (!key || /^[!-~]+$/.test(key)) return key || undefined;
  throw new PostbookError(
    "invalid_input",
    "The director key holds a space or a character outside ASCII, which a header cannot carry.",
    "Choose another.",
  );
}
