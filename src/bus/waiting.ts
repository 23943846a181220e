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
  /** Runs before the last look and after a fault, so that a lost backend never looks like silence. */
  catchUp(): Promise<void>;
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
  catchUp,
}: Waiting<Result>): Promise<Result> {
  const deadline = monotonicNow() + seconds * 1000;
  let nextTick = monotonicNow() + TICK_MILLISECONDS;
  let hasNews = false;
  let wake = (): void => {};
  let hasFailed = false;
  const notice = (): void => {
    hasNews = true;
    wake();
  };
  const onError = (): void => {
    hasFailed = true;
    notice();
  };
  const unsubscribe = feed.subscribe({ after, onEvent: notice, onError });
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
      const isLast = monotonicNow() >= deadline;
      if (isLast || hasFailed) await catchUp();
      hasFailed = false;
      const result = await look();
      if (isOver(result) || isLast) return result;
    }
  } finally {
    unsubscribe();
    signal.removeEventListener("abort", notice);
  }
}
