import { rmSync } from "node:fs";
import type { Caller } from "../bus/caller.js";
import { Dispatcher } from "../bus/dispatcher.js";
import { recordFault } from "../bus/faults.js";
import { type LocalProcess, livenessOf } from "../bus/processes.js";
import { sleep } from "../events/clock.js";
import { errorCode } from "../events/store-errors.js";
import { leave } from "../operations/sessions/leave.js";
import { checkInAs } from "./check-in.js";
import { MARKER_MILLISECONDS, markerPath, missedReports, renewMarker } from "./missed.js";

const RETRY_MILLISECONDS = 250;
const OUTAGE_MILLISECONDS = 2000;

/** Stores, in their order, the reports of hooks that have ended. With a caller, only those of its session. */
export async function storeMissed(dispatcher: Dispatcher, only?: Caller): Promise<void> {
  const { machine } = dispatcher.runtime.home;
  const isDead = (process: LocalProcess | undefined): boolean =>
    process !== undefined && livenessOf({ machine, ...process }, machine) === "dead";
  const reports = missedReports().filter(({ caller }) => !only || caller.session?.key === only.session?.key);
  const unfinished = new Set<string | undefined>();
  for (const { moment, caller, process, path } of reports) {
    const key = caller.session?.key;
    if (livenessOf({ machine, ...process }, machine) === "alive") unfinished.add(key);
    if (unfinished.has(key)) continue;
    try {
      if (moment === "end") await dispatcher.call(leave, {}, caller);
      else if (!isDead(caller.session?.process)) await checkInAs(caller, moment, dispatcher, { isLate: true });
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
  const dispatcher = await Dispatcher.open();
  await storeMissed(dispatcher).finally(() => dispatcher.close());
}
