import type { Door } from "../bus/door.js";
import { errorCode } from "../errors.js";
import { monotonicNow } from "../machine/clock.js";
import { recordFault } from "../machine/faults.js";
import { type Round, stopWatching, watchChanges } from "../operations/changes/keep-up.js";
import { watcherBell } from "../operations/changes/watcher-bell.js";

/** Only what no hook reports waits for this. Each tick costs an idle session a few milliseconds. */
const TICK_MILLISECONDS = 30_000;
const OWED_MILLISECONDS = 250;
/** After each part, it leaves that alone for this many times as long as it took. So it takes a fixed share of a core. */
const RESTS = { poll: 4000, look: 3, compare: 5 };
const LONGEST_REST_MILLISECONDS = { poll: 60_000, look: 10_000, compare: 60_000 };

type Part = keyof typeof RESTS;

interface WatchOptions {
  /** Undefined while there is none. */
  door(): Promise<Door | undefined>;
  signal?: AbortSignal;
  /** It was started for the looks that are owed, and ends with them. */
  isBrief?: boolean;
}

/** Takes the looks that hooks have no time for, whenever no other process does. */
export async function keepWatchingChanges({ door: open, signal, isBrief }: WatchOptions): Promise<void> {
  const restsUntil = { poll: isBrief ? Number.POSITIVE_INFINITY : 0, look: 0, compare: 0 };
  let [wake, isRung] = [(): void => {}, false];
  let stopListening: (() => void) | undefined;
  const ring = (): void => {
    isRung = true;
    wake();
  };
  signal?.addEventListener("abort", ring);
  while (!signal?.aborted) {
    isRung = false;
    const door = await open();
    const parts = (Object.keys(RESTS) as Part[]).filter((part) => restsUntil[part] <= monotonicNow());
    const round = door && !door.isSwitched() ? await oneRound(door, parts, signal) : undefined;
    for (const [part, spent] of Object.entries(round?.spent ?? {}) as [Part, number][])
      restsUntil[part] = monotonicNow() + Math.min(spent * RESTS[part], LONGEST_REST_MILLISECONDS[part]);
    if (isBrief && !round?.isOwed && !(round?.isWatching && (await door?.call(stopWatching, undefined)))) return;

    if (door && round?.isWatching && !isBrief) stopListening ??= watcherBell(door.home.path).listen(ring, 2 ** 30);
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, round?.isOwed || isRung || isBrief ? OWED_MILLISECONDS : TICK_MILLISECONDS);
      wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
  stopListening?.();
}

async function oneRound(door: Door, parts: Part[], signal: AbortSignal | undefined): Promise<Round | undefined> {
  try {
    return await door.call(watchChanges, parts);
  } catch (error) {
    if (signal?.aborted) return undefined;
    // Whoever has the store's trouble reports it. Another process may not have it, so it gets the chance.
    if (!/^(store_(unavailable|newer)|backend_switched)$/.test(errorCode(error)))
      recordFault("changes", error, door.home.path);
    await door.call(stopWatching, undefined).catch(() => {});
    return undefined;
  }
}
