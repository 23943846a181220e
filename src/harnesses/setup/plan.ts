import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { errorCode, PostbookError } from "../../errors.js";
import { newId } from "../../machine/random.js";
import { endOfLinks, isLink } from "./links.js";
import { type Manifest, readManifest } from "./manifest.js";
import type { ManagedFile } from "./setup.js";
import { updateManifest } from "./update-manifest.js";

export type Intent = "add" | "remove";

/** An empty `after` removes the file. */
export interface FileChange {
  path: string;
  before: string;
  after: string;
  backup?: string;
}

/** A byte order mark is kept, so that it can be written back. */
export function readConfig(path: string): string {
  try {
    return existsSync(path)
      ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path))
      : "";
  } catch (cause) {
    throw new PostbookError(
      "invalid_input",
      `${path} cannot be read: ${(cause as Error).message}.`,
      "Make it a readable UTF-8 file.",
      { cause },
    );
  }
}

/** The changes that these files need. It writes nothing, and throws if any of them cannot be understood. */
export function planChanges(files: ManagedFile[], intent: Intent, home: string): FileChange[] {
  const { originals } = readManifest(home);
  return [...new Set(files.map(({ path }) => path))].flatMap((path) => {
    const parts = files.filter((file) => file.path === path);
    const edit = (text: string): string => parts.reduce((edited, part) => part[intent](edited), text);
    const before = readConfig(path);
    const edited = edit(before);
    if (edited === before) return [];
    const after = intent === "remove" ? asItWas(edited, backupOf(path, originals), edit, parts) : edited;
    return [{ path, before, after }];
  });
}

/** A plain file with no record, as in a project that has moved, is taken to be one that Postbook made. */
function backupOf(path: string, originals: Manifest["originals"]): string | null | undefined {
  return path in originals || isLink(path) ? originals[path] : null;
}

/** Removal also prunes containers that it leaves empty. If the user has changed nothing else, the original is exact. */
function asItWas(
  removed: string,
  backup: string | null | undefined,
  remove: (text: string) => string,
  parts: ManagedFile[],
): string {
  if (backup === undefined || (backup !== null && !existsSync(backup))) return removed;
  const original = backup === null ? "" : readConfig(backup);
  if (remove(original) !== original) return removed;
  return remove(parts.reduce((text, part) => part.add(text), original)) === removed ? original : removed;
}

export function applyChanges(changes: FileChange[], intent: Intent, home: string): FileChange[] {
  try {
    // Replacing a file needs no right to write to it, and one that is read-only was meant to stay.
    for (const { path } of changes) if (existsSync(path)) accessSync(path, constants.W_OK);
    return changes.map((change) => applyChange(change, intent, home));
  } catch (cause) {
    const byHand =
      intent === "add" ? "add the lines of `postbook install --print`" : "take Postbook's entries out of it";
    const hint = `Make it writable, or ${byHand} by hand.`;
    throw new PostbookError("forbidden", `A file cannot be written: ${(cause as Error).message}.`, hint, { cause });
  }
}

/** A file with a hard link can only be written in place. So can a mount point, as a container often has. */
function replace(path: string, text: string): void {
  const writeInPlace = (): void => writeFileSync(path, text, { flush: true });
  try {
    if (existsSync(path) && statSync(path).nlink > 1) writeInPlace();
    else writeFileAtomic.sync(path, text);
  } catch (error) {
    if (errorCode(error) !== "EBUSY") throw error;
    writeInPlace();
  }
}

function applyChange(change: FileChange, intent: Intent, home: string): FileChange {
  const { path, before, after } = change;
  const backup = existsSync(path) ? join(home, "backups", `${newId()}-${basename(path)}`) : undefined;
  if (backup) {
    mkdirSync(dirname(backup), { recursive: true, mode: 0o700 });
    writeFileSync(backup, before, { mode: 0o600, flush: true });
  }
  const original = readManifest(home).originals[path];
  const wasEmpty = !!original && existsSync(original) && readConfig(original) === "";
  if (after === "" && !wasEmpty && (!isLink(path) || original === null)) {
    // A link that led nowhere stays, and the file that Postbook made behind it goes.
    rmSync(endOfLinks(path));
    if (basename(dirname(path)) === "postbook" && readdirSync(dirname(path)).length === 0) rmdirSync(dirname(path));
  } else {
    // It keeps the file's mode and owner.
    const target = endOfLinks(path);
    mkdirSync(dirname(target), { recursive: true });
    replace(target, after);
  }
  updateManifest(home, ({ originals }) => {
    if (intent === "add" && !(path in originals)) originals[path] = backup ?? null;
    if (intent === "remove" && after === (originals[path] ? readConfig(originals[path]) : "")) delete originals[path];
  });
  return { ...change, ...(backup && { backup }) };
}
