import { PostbookError } from "../errors.js";
import { monotonicNow } from "../machine/clock.js";
import type { Waiting } from "../operations/operation.js";
import type { Admitted, Runtime } from "./runtime.js";

const TICK_MILLISECONDS = 1000;

export function cancelled(): PostbookError {
  return new PostbookError("cancelled", "The wait was cancelled.", "No mail was consumed.");
}

/** Looks once, and if that is not enough, notes the wait so that others can see it and looks on. */
export async function waitUntil<Result extends { timed_out: boolean }>(
  runtime: Runtime,
  admitted: Admitted,
  { seconds, look, awaits }: Waiting<Result>,
  signal: AbortSignal,
): Promise<Result> {
  const [first, after] = await runtime.query(admitted, (context) => [look(context), context.log.head().seq] as const);
  if (!first.timed_out || seconds === 0) return first;
  const endWait = await runtime.presence.beginWait(admitted.actor.id, seconds, () =>
    awaits(runtime.queryContext(admitted)),
  );
  return lookOn(runtime, () => runtime.query(admitted, look), {
    after,
    seconds,
    signal,
    patience: admitted.patience,
  }).finally(endWait);
}

/** Looks again after every change to the log, until the wait is over or its time is up. */
async function lookOn<Result extends { timed_out: boolean }>(
  runtime: Runtime,
  look: () => Promise<Result>,
  {
    after,
    seconds,
    signal,
    patience,
  }: { after: number; seconds: number; signal: AbortSignal } & Pick<Admitted, "patience">,
): Promise<Result> {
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
  const unsubscribe = runtime.store.feed.subscribe({ after, onEvent: notice, onError });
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
      if (signal.aborted) throw cancelled();
      if (monotonicNow() >= nextTick) {
        nextTick = monotonicNow() + TICK_MILLISECONDS;
        // Some things come due with no event to announce them.
        await runtime.settle(patience);
      }
      const isLast = monotonicNow() >= deadline;
      // A lost backend must never look like silence.
      if (isLast || hasFailed || runtime.isSwitched()) await runtime.catchUp();
      hasFailed = false;
      const result = await look();
      if (!result.timed_out || isLast) return result;
    }
  } finally {
    unsubscribe();
    signal.removeEventListener("abort", notice);
  }
}
