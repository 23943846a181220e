import { setTimeout as sleep } from "node:timers/promises";
import { monotonicNow } from "../../events/clock.js";
import { errorCode } from "../../events/store-errors.js";
import { LIMITS } from "../../limits.js";
import type { Copy } from "./copy.js";

const RETRY_MILLISECONDS = 500;

/** Keeps a copy up with its backend. It rides out a short break, and tells the feed's subscribers of any other. */
export async function follow(copy: Copy, signal: AbortSignal): Promise<void> {
  let workedAt = monotonicNow();
  while (!signal.aborted) {
    try {
      await copy.catchUp();
      await copy.remote.changed(await copy.read(() => copy.log.head().seq), signal);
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
