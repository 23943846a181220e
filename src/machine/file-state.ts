import {
  chmodSync,
  constants,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { errorCode } from "../errors.js";

/** The stamp of a path at which there is no file or link. */
export const MISSING = "missing";

/** A file as it is at one moment. A link's content is its target. */
export interface FileState {
  stamp: string;
  /** Null if it is missing. */
  mode: number | null;
  /** Null also if it is too large, or cannot be read. */
  content: Buffer | null;
}

function unlessUnreachable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (/^(ENOENT|ENOTDIR|EACCES|ELOOP|ENAMETOOLONG)$/.test(errorCode(error))) return undefined;
    throw error;
  }
}

function statOf(path: string): Stats | undefined {
  return unlessUnreachable(() => lstatSync(path, { throwIfNoEntry: false }));
}

function stampFrom(stat: Stats | undefined): string {
  return stat?.isFile() || stat?.isSymbolicLink() ? `${stat.ino}:${stat.size}:${stat.ctimeMs}` : MISSING;
}

/** It differs whenever the file has been written. */
export function stampOf(path: string): string {
  return stampFrom(statOf(path));
}

/** When a file was last written or moved. For a missing one, the latest time at which it can have gone. */
export function changedAt(path: string, root: string): number {
  let time = statOf(path)?.ctimeMs;
  for (let folder = dirname(path); time === undefined || folder.length > root.length; folder = dirname(folder)) {
    const stat = statOf(folder);
    // Moving a folder leaves its files' times alone, and sets only the first of these.
    if (stat && (time === undefined || stat.ctimeMs !== stat.mtimeMs)) time = Math.max(time ?? 0, stat.ctimeMs);
  }
  return time;
}

/** When each thing in a folder was made, and last changed or moved. */
export function timesOfEntries(folder: string): number[] {
  const stats = (unlessUnreachable(() => readdirSync(folder)) ?? []).flatMap(
    (name) => statOf(join(folder, name)) ?? [],
  );
  return stats.flatMap(({ birthtimeMs, ctimeMs }) => [birthtimeMs, ctimeMs]);
}

export function sizeOf(path: string): number {
  return statOf(path)?.size ?? 0;
}

export function readState(path: string, mostBytes: number): FileState {
  const stat = statOf(path);
  const stamp = stampFrom(stat);
  if (!stat || stamp === MISSING) return { stamp, mode: null, content: null };
  const read = (): Buffer => (stat.isFile() ? readFileSync(path) : readlinkSync(path, "buffer"));
  return { stamp, mode: stat.mode, content: (stat.size <= mostBytes && unlessUnreachable(read)) || null };
}

/** Replaces what is at a path, whole or not at all, and never writes through a link. */
export function putBack(path: string, { mode, content }: Omit<FileState, "stamp">): void {
  if (mode === null || content === null) return void rmSync(path, { force: true });
  mkdirSync(dirname(path), { recursive: true });
  const partial = join(dirname(path), `.postbook-${process.pid}.partial`);
  try {
    if ((mode & constants.S_IFMT) === constants.S_IFLNK) symlinkSync(content, partial);
    else {
      writeFileSync(partial, content, { flag: "wx", mode: 0o600, flush: true });
      chmodSync(partial, mode & 0o777);
    }
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}
