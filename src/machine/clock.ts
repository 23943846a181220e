/** Milliseconds for timing a wait, whatever the wall clock does. `performance` would cost start-up time. */
export function monotonicNow(): number {
  return process.uptime() * 1000;
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

const pad = (number: number, digits = 2): string => String(number).padStart(digits, "0");

/** What `toISOString` gives. That loads the local time zone first, which is a tenth of a hook's own time. */
export function isoTime(milliseconds: number): string {
  const date = new Date(milliseconds);
  const day = `${pad(date.getUTCFullYear(), 4)}-${pad(date.getUTCMonth() + 1)}-${pad(date.getUTCDate())}`;
  const time = `${pad(date.getUTCHours())}:${pad(date.getUTCMinutes())}:${pad(date.getUTCSeconds())}`;
  return `${day}T${time}.${pad(date.getUTCMilliseconds(), 3)}Z`;
}
