import { PostbookError, quoted } from "../../errors.js";

const UNIT_SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

/** `90s`, `30m`, `2h` or `1h30m` in seconds; a bare number is seconds. Undefined for anything else. */
export function durationSeconds(text: string): number | undefined {
  const compact = text.toLowerCase().replaceAll(" ", "");
  if (compact.length > 40) return undefined;
  if (/^\d+(\.\d+)?$/.test(compact)) return Number(compact);
  if (!/^(\d+(\.\d+)?(ms|[smhdw]))+$/.test(compact)) return undefined;
  return [...compact.matchAll(/([\d.]+)([a-z]+)/gy)].reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * (UNIT_SECONDS[unit as string] as number),
    0,
  );
}

/** A moment in milliseconds, from an ISO 8601 time, the last time that the local clock showed `14:02`, or "that long ago". */
export function parseMoment(field: string, text: string, now: number): number {
  const ago = /[a-z]\s*$/i.test(text) ? durationSeconds(text) : undefined;
  if (ago !== undefined) return Math.max(0, now - ago * 1000);
  const [, hours, minutes, seconds = 0] = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/.exec(text.trim()) ?? [];
  if (hours !== undefined) {
    const today = new Date(now);
    today.setHours(Number(hours), Number(minutes), Number(seconds), 0);
    return today.getTime() > now ? today.setDate(today.getDate() - 1) : today.getTime();
  }
  const moment = /^\d{4}-\d\d-\d\d/.test(text.trim()) ? Date.parse(text.trim()) : Number.NaN;
  if (!Number.isNaN(moment)) return moment;
  throw new PostbookError(
    "invalid_input",
    `${field} is ${quoted(text)}, which is neither a time nor a duration.`,
    "Write a time like 14:02 or 2026-03-01T14:00Z, or how long ago, like 30m, 2h or 7d.",
  );
}

/** A length of time as people say it, such as `40s` or `3h`. */
export function spanOf(milliseconds: number): string {
  const minutes = Math.round(milliseconds / 60_000);
  if (milliseconds < 60_000) return `${Math.max(0, Math.round(milliseconds / 1000))}s`;
  if (minutes < 90) return `${minutes}m`;
  return minutes < 48 * 60 ? `${Math.round(minutes / 60)}h` : `${Math.round(minutes / (24 * 60))}d`;
}
