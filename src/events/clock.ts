/** Milliseconds for timing a wait, whatever the wall clock does. `performance` would cost start-up time. */
export function monotonicNow(): number {
  return process.uptime() * 1000;
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function isoTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}
