import { readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { PostbookError } from "../errors.js";
import type { Connection } from "../events/connection.js";
import { LIMITS } from "../limits.js";
import { monotonicNow, sleep } from "../machine/clock.js";
import { ReplayLock } from "../projections/runner/lock.js";
import { sweepStep } from "../projections/runner/sweep.js";
import { mergeSteps } from "../projections/search/merge.js";
import { removeAbandonedDrafts } from "./leftovers.js";

const RETRY_MILLISECONDS = 20;

/** Removes the last traces of erased text from the store's files. It is safe to repeat, and to kill. */
export async function scrub(connection: Connection): Promise<void> {
  const erased = await connection.read(() => connection.column<number>("SELECT seq FROM unscrubbed"));
  // This waits for a replay that is under way, which starts afresh when it meets the redaction.
  const lock = await ReplayLock.take(connection);
  try {
    await lock.repeat(() => sweepStep(connection));
    await lock.repeat(mergeSteps(connection));
  } finally {
    await lock.release();
  }
  const path = connection.database.name;
  for (const name of readdirSync(dirname(path))) {
    if (name.startsWith(`${basename(path)}.format-`)) rmSync(join(dirname(path), name), { force: true });
  }
  removeAbandonedDrafts(dirname(path));
  await emptyWal(connection);
  await connection.write(() => {
    for (const seq of erased) connection.run("DELETE FROM unscrubbed WHERE seq = ?", seq);
  });
}

/** For a redaction that was made on another machine. If this fails, it stays owed. */
export async function scrubIfOwed(connection: Connection): Promise<void> {
  if (await connection.read(() => connection.value("SELECT 1 FROM unscrubbed"))) await scrub(connection);
}

async function emptyWal(connection: Connection): Promise<void> {
  const deadline = monotonicNow() + LIMITS.lockWaitSeconds * 1000;
  while (await connection.whenUnlocked(() => connection.value("PRAGMA wal_checkpoint(TRUNCATE)"))) {
    if (monotonicNow() > deadline) {
      throw new PostbookError(
        "store_unavailable",
        "The text is redacted, but a reader that does not finish keeps old pages of it in the store's WAL file.",
        "Close any sqlite3 shell, let a backup or verify finish, and run the same redact again.",
      );
    }
    await sleep(RETRY_MILLISECONDS * Math.random());
  }
}
