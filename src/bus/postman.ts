import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { exchange, hasPassed, readNote } from "../operations/sealed/check.js";
import * as contacts from "../projections/contacts.js";
import { hasKeys, keysFolder } from "../sealed/key-file.js";
import { loadSettings } from "../settings.js";
import { SYSTEM_ACTOR } from "./actors.js";
import { recordFault } from "./faults.js";
import type { Runtime } from "./runtime.js";

const LONGEST_TICK_SECONDS = 20;

/**
 * Posts, picks up and beats for every address whose keys are on this machine, until the signal aborts. However
 * many processes run one, they take turns. What a round leaves half done, the next makes up.
 */
export async function runPostman(home: string, open: () => Promise<Runtime>, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const seconds = loadSettings(home).settings["sealed.poll"];
    if (seconds > 0 && existsSync(keysFolder(home)))
      await open()
        .then((runtime) => makeRound(runtime, seconds))
        .catch((error) => signal.aborted || recordFault("sealed mail", error, home));
    const tick = Math.min(seconds || LONGEST_TICK_SECONDS, LONGEST_TICK_SECONDS);
    await sleep(tick * 1000, undefined, { signal }).catch(() => {});
  }
}

async function makeRound(runtime: Runtime, seconds: number): Promise<void> {
  const context = runtime.actionContext({ actor: SYSTEM_ACTOR });
  const { home } = context;
  const due = (await context.query(({ tables }) => contacts.ownAddresses(tables))).filter(
    ({ address }) => hasKeys(home, address) && hasPassed(seconds * 1000, readNote(home, address).last_check),
  );
  // `sealed status` and `doctor` show how each went.
  await Promise.allSettled(due.map((own) => exchange(own, "timer", context)));
}
