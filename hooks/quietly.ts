import { join } from "node:path";
import { errorCode, PostbookError } from "../src/errors.js";
import { LIMITS } from "../src/limits.js";
import { ifStillRunning } from "../src/machine/clock.js";
import { recordFault } from "../src/machine/faults.js";
import { lockHolder } from "../src/machine/lock-holder.js";
import { homePath, leaveDeletedFolder } from "../src/machine/paths.js";
import { startCatchingUp } from "./missed.js";

/** A hook has no time to upgrade the store, and would stay silent until someone did. */
function startUpgrade(): void {
  try {
    startCatchingUp();
  } catch (error) {
    recordFault("upgrade", error);
  }
}

/** Runs a program whose errors nobody would see. They are recorded for `doctor`, and it ends with this status. */
export function runQuietly(faultStatus: number, work: () => Promise<void>): void {
  const giveUp = (error: unknown): never => {
    if (errorCode(error) === "store_outdated") startUpgrade();
    else if (!/^(store_newer|backend_switched)$/.test(errorCode(error)) || faultStatus === 0)
      recordFault(process.argv.slice(2, 4).join(" "), error);
    process.exit(faultStatus);
  };
  process.on("uncaughtException", giveUp);
  leaveDeletedFolder();
  // All output is written synchronously, and Node's own winding down is time that the harness waits for.
  work().then(() => process.exit(), giveUp);
}

/** The same, for a program that its harness waits for. It always ends with 0, and in time. */
export function runBriefly(work: () => Promise<void>): void {
  ifStillRunning(LIMITS.hookSeconds * 1000, () => {
    const holder = lockHolder(join(homePath(), "postbook.db"));
    const hint = `Look for a stopped process or an open sqlite3 shell that holds the store${holder ? `: process ${holder}` : ""}.`;
    throw new PostbookError("store_unavailable", `It took over ${LIMITS.hookSeconds} s.`, hint);
  });
  runQuietly(0, work);
}
