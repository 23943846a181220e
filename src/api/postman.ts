import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Door } from "../bus/door.js";
import { recordFault } from "../machine/faults.js";
import { makeRound } from "../operations/sealed/round.js";
import { keysFolder } from "../sealed/key-file.js";
import { loadSettings } from "../settings.js";

const LONGEST_TICK_SECONDS = 20;

/**
 * Posts, picks up and beats for every address whose keys are on this machine, until the signal aborts. However
 * many processes run one, they take turns. What a round leaves half done, the next makes up.
 */
export async function runPostman(home: string, open: () => Promise<Door>, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const seconds = loadSettings(home).settings["sealed.poll"];
    if (seconds > 0 && existsSync(keysFolder(home)))
      await open()
        .then((door) => door.call(makeRound, seconds))
        .catch((error) => signal.aborted || recordFault("sealed mail", error, home));
    const tick = Math.min(seconds || LONGEST_TICK_SECONDS, LONGEST_TICK_SECONDS);
    await sleep(tick * 1000, undefined, { signal }).catch(() => {});
  }
}
