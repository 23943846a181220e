import { rmSync } from "node:fs";
import type { Caller } from "../src/bus/caller.js";
import type { Door } from "../src/bus/door.js";
import { openDoor } from "../src/bus/open-door.js";
import { errorCode } from "../src/errors.js";
import { sleep } from "../src/machine/clock.js";
import { recordFault } from "../src/machine/faults.js";
import { type LocalProcess, livenessOf } from "../src/machine/processes.js";
import { leave } from "../src/operations/sessions/leave.js";
import { checkInAs } from "../src/wake/answer-hook.js";
import { MARKER_MILLISECONDS, markerPath, missedReports, renewMarker } from "./missed.js";

const RETRY_MILLISECONDS = 250;
const OUTAGE_MILLISECONDS = 2000;

/** Stores, in their order, the reports of hooks that have ended. With a caller, only those of its session. */
export async function storeMissed(door: Door, only?: Caller): Promise<void> {
  const { machine } = door.home;
  const isDead = (process: LocalProcess | undefined): boolean =>
    process !== undefined && livenessOf({ machine, ...process }, machine) === "dead";
  const reports = missedReports().filter(({ caller }) => !only || caller.session?.key === only.session?.key);
  const unfinished = new Set<string | undefined>();
  for (const { moment, caller, process, path } of reports) {
    const key = caller.session?.key;
    if (livenessOf({ machine, ...process }, machine) === "alive") unfinished.add(key);
    if (unfinished.has(key)) continue;
    try {
      if (moment === "end") await door.call(leave, {}, caller);
      else if (!isDead(caller.session?.process)) await checkInAs(caller, moment, door, { isLate: true });
    } catch (error) {
      if (/^store_(unavailable|outdated)$/.test(errorCode(error))) throw error;
      if (errorCode(error) !== "no_identity") recordFault("missed hook", error);
    }
    rmSync(path, { force: true });
  }
}

/** Runs until nothing is left that a hook has missed. Opening the store upgrades it, if that is what they lacked. */
export async function catchUp(): Promise<void> {
  const renewing = setInterval(renewMarker, MARKER_MILLISECONDS / 3);
  for (;;) {
    const pause = await storeAll().then(
      () => RETRY_MILLISECONDS,
      (error) => {
        // The hook has recorded this already.
        if (errorCode(error) === "store_unavailable") return OUTAGE_MILLISECONDS;
        throw error;
      },
    );
    // In this order, a hook that has just seen the marker cannot have its report left behind.
    rmSync(markerPath(), { force: true });
    if (missedReports().length === 0) return clearInterval(renewing);
    renewMarker();
    await sleep(pause);
  }
}

async function storeAll(): Promise<void> {
  const door = await openDoor();
  await storeMissed(door).finally(() => door.close());
}
