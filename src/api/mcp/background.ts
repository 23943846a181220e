// What a server on standard input does for its sessions between their calls.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Caller } from "../../bus/caller.js";
import { errorCode } from "../../errors.js";
import type { Courier } from "../../harnesses/waking.js";
import { LIMITS } from "../../limits.js";
import { recordFault } from "../../machine/faults.js";
import { homePath } from "../../machine/paths.js";
import { keepWatch } from "../../operations/director/keep-watch.js";
import { ownSession } from "../../operations/wake/own-session.js";
import { Waker } from "../../wake/waker.js";
import type { LastingDoor } from "./lasting-door.js";

const WAKER_RESTART_MILLISECONDS = 10_000;
const WATCH_MILLISECONDS = 5000;
const HOME_LOOK_MILLISECONDS = 2000;

/** The next call tells the model of a refusal or of a lost backend. Nothing else would show any other fault. */
export function noteFault(source: string, error: unknown, signal: AbortSignal): void {
  const isShown = /^(no_identity|forbidden|store_unavailable|store_newer|backend_switched)$/.test(errorCode(error));
  if (!signal.aborted && !isShown) recordFault(source, error);
}

/** Other machines cannot see a session's process, and go by its heartbeat, which any call gives. */
export async function keepBeating(lasting: LastingDoor, callers: Set<Caller>, signal: AbortSignal): Promise<void> {
  while (await sleep(LIMITS.heartbeatSeconds * 1000, true, { signal }).catch(() => false)) {
    const door = await lasting.ifOpen();
    if (!door?.isShared) continue;
    for (const caller of callers)
      await door.call(ownSession, {}, caller).catch((error) => noteFault("heartbeat", error, signal));
  }
}

/** A session with no waker may have no other process that lasts. */
export async function keepWatching(lasting: LastingDoor, signal: AbortSignal): Promise<void> {
  while (await sleep(WATCH_MILLISECONDS, true, { signal }).catch(() => false)) {
    const door = await lasting.ifOpen();
    if (door && !door.isSwitched()) await door.call(keepWatch, {}).catch((error) => noteFault("watch", error, signal));
  }
}

export async function keepWaking(
  lasting: LastingDoor,
  caller: Caller,
  courier: Courier,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    try {
      // Only a call makes a home again that has been deleted.
      while ((await lasting.ifOpen()) && !existsSync(homePath()))
        await sleep(HOME_LOOK_MILLISECONDS, undefined, { signal });
      return await new Waker({ door: await lasting.open(), caller, courier, host: "server", signal }).run();
    } catch (error) {
      if (signal.aborted) return;
      // The status line and `doctor` say that this session needs a restart.
      if (errorCode(error) === "store_newer") return;
      if (errorCode(error) === "backend_switched") continue;
      recordFault(`waker ${courier.path}`, error);
      await sleep(WAKER_RESTART_MILLISECONDS, undefined, { signal }).catch(() => {});
    }
  }
}
