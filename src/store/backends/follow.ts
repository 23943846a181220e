import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { monotonicNow } from "../../machine/clock.js";
import type { Store } from "../store.js";
import type { RemoteLog } from "./remote-log.js";

const RETRY_MILLISECONDS = 500;

/** Keeps a copy up with its backend. It rides out a short break, and tells the feed's subscribers of any other. */
export async function follow(copy: Store, remote: RemoteLog, signal: AbortSignal): Promise<void> {
  let workedAt = monotonicNow();
  while (!signal.aborted) {
    try {
      await copy.catchUp();
      await remote.changed(await copy.read(() => copy.log.head().seq), signal);
      workedAt = monotonicNow();
    } catch (error) {
      if (signal.aborted) return;
      const isShort = monotonicNow() - workedAt < LIMITS.breakSeconds * 1000;
      const mayPass = errorCode(error) === "store_unavailable";
      if (!mayPass || !isShort) {
        copy.feed.fail(error);
        workedAt = monotonicNow();
      }
      await sleep(RETRY_MILLISECONDS * (mayPass ? 1 : 10), undefined, { signal }).catch(() => {});
    }
  }
}
