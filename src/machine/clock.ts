/** Milliseconds for timing a wait, whatever the wall clock does. `performance` would cost start-up time. */
export function monotonicNow(): number {
  return process.uptime() * 1000;
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Calls back if the process is still running this long from now. The first timer costs start-up time, so it is set
 * only once all that can be done without waiting is done. A brief program has exited by then.
 */
export function ifStillRunning(milliseconds: number, callback: () => void): void {
  const dueAt = monotonicNow() + milliseconds;
  void Promise.resolve().then(() => process.nextTick(() => setTimeout(callback, Math.max(0, dueAt - monotonicNow()))));
}

const pad = (number: number, digits = 2): string => String(number).padStart(digits, "0");

/** What `toISOString` gives. That loads the local time zone first, which is a tenth of a hook's own time. */
export function isoTime(milliseconds: number): string {
  const date = new Date(milliseconds);
  const day = `${pad(date.getUTCFullYear(), 4)}-${pad(date.getUTCMonth() + 1)}-${pad(date.getUTCDate())}`;
  const time = `${pad(date.getUTCHours())}:${pad(date.getUTCMinutes())}:${pad(date.getUTCSeconds())}`;
  return `${day}T${time}.${pad(date.getUTCMilliseconds(), 3)}Z`;
}

/** What `work` gives, or undefined if that takes too long. It is not stopped. */
export function within<Result>(milliseconds: number, work: Promise<Result>): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), milliseconds);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
