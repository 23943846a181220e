// The store as files on a disk, where anyone may delete, empty or replace them.
import {
  closeSync,
  existsSync,
  linkSync,
  mkdirSync,
  openSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { errorCode } from "../errors.js";
import { Connection } from "../events/connection.js";
import { unlessPresent } from "../machine/home.js";
import { newId } from "../machine/random.js";
import { explainStoreError, logIsDamaged } from "../store-errors.js";

export const SET_ASIDE = "set-aside";

const statOf = (path: string): Stats | undefined => statSync(path, { throwIfNoEntry: false });
const damageNote = (path: string): string => `${path}.damaged`;

export interface StoreFile {
  connection: Connection;
  /** Whether what is written through the connection no longer reaches whoever opens the path. */
  isReplaced(): boolean;
}

/** Makes the file if there is none. */
export async function openFile(path: string): Promise<StoreFile> {
  // A new file is empty until SQLite has opened it. This marker tells it from one that has lost its contents.
  const marker = `${path}.new`;
  const isNew = !statOf(path)?.size;
  if (isNew) create(path, marker);
  const inode = statOf(path)?.ino;
  const foundDamagedAt = statOf(damageNote(path))?.mtimeMs;
  const connection = await Connection.open(path).catch((error) => {
    if (errorCode(error) !== "store_damaged") throw error;
    // A replay has to open the file too, so it cannot mend this.
    noteDamage(path);
    throw logIsDamaged(error.message, path, error.cause);
  });
  if (isNew) rmSync(marker, { force: true });
  const wal = `${path}-wal`;
  // A file that has just been switched to WAL gets one at its first read.
  if (!existsSync(wal)) await connection.whenUnlocked(() => connection.value("PRAGMA user_version"));
  const walInode = statOf(wal)?.ino;
  const isReplaced = (): boolean => {
    const now = statOf(path);
    if (!now?.size || now.ino !== inode || statOf(wal)?.ino !== walInode) return true;
    return statOf(damageNote(path))?.mtimeMs !== foundDamagedAt;
  };
  return { connection, isReplaced };
}

/** Running processes work from pages that they have cached, and would go on confirming mail. This makes them open it anew. */
export function noteDamage(path: string): void {
  if (path) writeFileSync(damageNote(path), "");
}

function create(path: string, marker: string): void {
  if (existsSync(path)) {
    if (existsSync(marker) || statOf(path)?.size !== 0) return;
    throw logIsDamaged(`${path} has been emptied.`, path);
  }
  try {
    // Processes that still have a deleted store open must not share these with the new one.
    if (existsSync(`${path}-shm`) && !existsSync(path)) removeCompanions(path);
    writeFileSync(marker, "");
    // SQLite would make the file readable by all, and gives the WAL whatever mode it has.
    unlessPresent(() => closeSync(openSync(path, "wx", 0o600)));
  } catch (error) {
    throw explainStoreError(error, path);
  }
}

export function removeCompanions(path: string): void {
  for (const end of ["-wal", "-shm"]) rmSync(path + end, { force: true });
}

/** Makes a home of its own for a store that is about to be replaced, damaged or not. Returns that, if there is a store. */
export function setAside(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const aside = join(dirname(path), SET_ASIDE, newId().toLowerCase());
  mkdirSync(aside, { recursive: true, mode: 0o700 });
  // To copy would mean to close the file, and that drops this process's locks on it.
  for (const end of ["", "-wal"]) if (existsSync(path + end)) linkSync(path + end, join(aside, `postbook.db${end}`));
  return aside;
}
