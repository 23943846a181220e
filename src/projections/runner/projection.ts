import type { EventType } from "../../events/catalog.js";
import type { LoggedEvent } from "../../events/event.js";
import type { LogReader } from "../../events/log.js";
import type { Tables } from "./tables.js";

export type PastEvents = Pick<LogReader, "after" | "content" | "contentBytes">;
export type Apply<Type extends EventType> = (event: LoggedEvent<Type>, tables: Tables, log: PastEvents) => void;

/** A read model. Its handlers touch only its own tables, read no clock and cause nothing else. */
export interface Projection<Name extends string = string> {
  name: Name;
  /** Raise it with any change to `schema` or `apply`; the next process to open the store rebuilds. */
  version: number;
  tables: string[];
  /** Every table and index is written as `{name}`, so that a replay can fill a second generation. */
  schema: string;
  apply: { [Type in EventType]?: Apply<Type> };
  /** Runs after `apply`, for events of every type. */
  afterEach?: Apply<EventType>;
}
