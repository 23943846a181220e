import { PostbookError } from "../errors.js";
import { monotonicNow } from "../events/clock.js";
import type { Feed } from "../events/feed.js";

const TICK_MILLISECONDS = 1000;

export interface Waiting<Result> {
  feed: Feed;
  /** The position of the log when the caller last looked. */
  after: number;
  seconds: number;
  signal: AbortSignal;
  look(): Promise<Result>;
  isOver(result: Result): boolean;
  /** Runs about once a second, for what comes due with no event to announce it. */
  tick(): Promise<void>;
}

/** Looks again after every change to the log, until the wait is over or its time is up. */
export async function waitUntil<Result>({
  feed,
  after,
  seconds,
  signal,
  look,
  isOver,
  tick,
}: Waiting<Result>): Promise<Result> {
  const deadline = monotonicNow() + seconds * 1000;
  let nextTick = monotonicNow() + TICK_MILLISECONDS;
  let hasNews = false;
  let wake = (): void => {};
  // A failure of the feed needs no report of its own: the next look meets the same one.
  const notice = (): void => {
    hasNews = true;
    wake();
  };
  const unsubscribe = feed.subscribe({ after, onEvent: notice, onError: notice });
  signal.addEventListener("abort", notice);
  try {
    for (;;) {
      if (!hasNews && !signal.aborted) {
        await new Promise<void>((resolve) => {
          const timer = setTimeout(resolve, Math.max(0, Math.min(nextTick, deadline) - monotonicNow()));
          wake = (): void => {
            clearTimeout(timer);
            resolve();
          };
        });
      }
      hasNews = false;
      if (signal.aborted) throw new PostbookError("cancelled", "The wait was cancelled.", "No mail was consumed.");
      if (monotonicNow() >= nextTick) {
        nextTick = monotonicNow() + TICK_MILLISECONDS;
        await tick();
      }
      const result = await look();
      if (isOver(result) || monotonicNow() >= deadline) return result;
    }
  } finally {
    unsubscribe();
    signal.removeEventListener("abort", notice);
  }
}
