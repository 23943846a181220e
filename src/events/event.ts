import type { EventData, EventType, StoredType } from "./catalog.js";
import type { Content } from "./content.js";

/** A row of the log, exactly as it is stored and hashed. */
export interface StoredEvent {
  seq: number;
  id: string;
  type: string;
  version: number;
  time: string;
  actor: string;
  session: string | null;
  retry_key: string | null;
  data: string;
  content_digest: string | null;
  hash: string;
}

/** Kept in the data of a keyed command's first event, so that a retry finds the whole outcome. */
export interface CommandMark {
  name: string;
  events: number;
}

/** An event as code reads it: parsed, and in today's version. */
export type LoggedEvent<Type extends EventType = EventType> = {
  [T in Type]: Omit<StoredEvent, "type" | "data"> & { type: T; data: EventData[T] & { command?: CommandMark } };
}[Type];

/**
 * An event that a command has decided on. It has an id already only if another draft refers to it.
 * `by` is its actor where that is not the caller, as for a notice from Postbook itself.
 */
export type Draft<Type extends StoredType = StoredType> = {
  [T in Type]: { type: T; data: EventData[T]; content?: Content; id?: string; by?: string };
}[Type];

export function ofType<Type extends EventType>(events: LoggedEvent[], type: Type): LoggedEvent<Type>[] {
  return events.filter((event) => event.type === type) as LoggedEvent<Type>[];
}
