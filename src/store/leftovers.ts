// Other copies of the log that a home may hold, which a redaction does not erase.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { StoredEvent } from "../events/event.js";
import { openSqlite } from "../events/sqlite.js";
import { livenessOf, thisProcess } from "../machine/processes.js";
import { SET_ASIDE } from "./file.js";

const DRAFT = "postbook.db.import-";

const inside = (folder: string): string[] =>
  existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
const draftsIn = (home: string): string[] => inside(home).filter((path) => path.startsWith(join(home, DRAFT)));

export function newDraftFolder(home: string): string {
  const folder = mkdtempSync(join(home, DRAFT));
  writeFileSync(join(folder, "process"), JSON.stringify({ machine: "", ...thisProcess() }));
  return folder;
}

/** An import or a restore that was killed leaves its draft behind. */
export function removeAbandonedDrafts(home: string): void {
  for (const folder of draftsIn(home)) {
    const owner = existsSync(join(folder, "process")) && readFileSync(join(folder, "process"), "utf8");
    if (owner && livenessOf(JSON.parse(owner), "") === "dead") rmSync(folder, { recursive: true, force: true });
  }
}

/** The files beside this store that hold the event's text, or cannot be read well enough to rule that out. */
export async function filesHolding(
  event: Pick<StoredEvent, "seq" | "hash">,
  store: string,
  home: string,
): Promise<string[]> {
  const folders = [home, ...inside(join(home, SET_ASIDE))];
  const stores = folders.flatMap(inside).filter((path) => /\.db(\.format-\d+\.backup)?$/.test(path) && path !== store);
  // A draft is in use or half written, and may be about to get the text.
  const found = draftsIn(home);
  for (const path of stores) if (await mayHold(path, event).catch(() => true)) found.push(path);
  return found;
}

async function mayHold(path: string, { seq, hash }: Pick<StoredEvent, "seq" | "hash">): Promise<boolean> {
  const database = await openSqlite(path);
  try {
    const sql = `SELECT 1 FROM events JOIN contents USING (seq)
      WHERE seq = ? AND hash = ? AND (substr(bytes, 1, 1) != x'00' OR seq IN (SELECT seq FROM unscrubbed))`;
    return database.prepare(sql).get(seq, hash) !== undefined;
  } finally {
    database.close();
  }
}
