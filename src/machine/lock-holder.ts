import { existsSync, readFileSync, statSync } from "node:fs";

/** SQLite's write lock is this byte of the `-shm` file. */
const WRITE_LOCK_BYTE = 120;

/** The process that holds a database's write lock. Only Linux says, and only of this pid namespace. */
export function lockHolder(database: string): number | undefined {
  const inode = statSync(`${database}-shm`, { throwIfNoEntry: false })?.ino;
  const locks = existsSync("/proc/locks") ? readFileSync("/proc/locks", "utf8").split("\n") : [];
  for (const lock of locks) {
    const [, , , mode, pid, file = "", first, last] = lock.split(/ +/);
    const covers = Number(first) <= WRITE_LOCK_BYTE && WRITE_LOCK_BYTE <= Number(last);
    if (mode === "WRITE" && covers && file.endsWith(`:${inode}`)) return Number(pid) || undefined;
  }
  return undefined;
}
