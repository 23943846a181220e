import { storeIsNewer } from "../store-errors.js";
import { EVENT_VERSIONS } from "./catalog.js";
import type { LoggedEvent, StoredEvent } from "./event.js";

export interface EventHistory {
  versions: Record<string, number>;
  /** `steps[type][n]` turns the data of version n into that of version n + 1. */
  steps: Record<string, Record<number, (data: object) => object>>;
}

const HISTORY: EventHistory = { versions: EVENT_VERSIONS, steps: {} };

/** The one place where stored data is parsed and brought up to today's version. */
export function upcast(stored: StoredEvent, { versions, steps }: EventHistory = HISTORY): LoggedEvent {
  const latest = versions[stored.type];
  if (latest === undefined || stored.version > latest) {
    throw storeIsNewer(`event ${stored.seq} is version ${stored.version} of ${stored.type}`);
  }
  let data: object = JSON.parse(stored.data);
  for (let version = stored.version; version < latest; version++) {
    const step = steps[stored.type]?.[version];
    if (!step) throw new Error(`There is no step from version ${version} of ${stored.type}.`);
    data = step(data);
  }
  return { ...stored, data } as LoggedEvent;
}

/** How an event with a fault is read. */
export function passedOver(stored: StoredEvent, fault: string): LoggedEvent<"log.passed_over"> {
  const time = Number.isNaN(Date.parse(stored.time)) ? new Date(0).toISOString() : stored.time;
  return { ...stored, time, type: "log.passed_over", data: { type: stored.type, fault } };
}
