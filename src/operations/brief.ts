// A brief result is the full one with less in it: no field is renamed, so one manual serves for both.
import { LIMITS } from "../limits.js";
import type { QueryContext } from "./context.js";

/** These say that there is more, or that something is amiss, so no brief form can lose them. */
const ALWAYS_SAID = /_omitted$|_cursor$|^(next_offset|truncated|more|warning|duplicate|unread)$/;

function isEmpty(value: unknown): boolean {
  return (!value && value !== "") || (Array.isArray(value) && value.length === 0);
}

/** The fields that say something, with whatever the full form says that it has left out. */
export function briefly(full: object, kept: object = full): Record<string, unknown> {
  const notes = Object.entries(full).filter(([name]) => ALWAYS_SAID.test(name));
  return Object.fromEntries([...Object.entries(kept), ...notes].filter(([, value]) => !isEmpty(value)));
}

/** An empty object would read as a fault. */
export function briefResult(full: object, brief: object): object {
  return { ...(Object.keys(brief).length > 0 ? brief : { ok: true }), ...briefly(full, {}) };
}

export function unless<Value>(value: Value, usual: Value | null | undefined): Value | undefined {
  return value === usual ? undefined : value;
}

/** A model has no clock, so a time tells it something only where that is long ago. */
export function ifLongAgo(time: string, { now }: QueryContext): string | undefined {
  return now - Date.parse(time) < LIMITS.staleAfterSeconds * 1000 ? undefined : `${time.slice(0, 16)}Z`;
}
