import type { EventType } from "../../events/catalog.js";
import type { LoggedEvent } from "../../events/event.js";
import type { LogReader } from "../../events/log.js";
import type { Tables } from "./tables.js";

export type PastEvents = Pick<LogReader, "after" | "matching" | "content" | "contentBytes">;
export type Apply<Type extends EventType> = (event: LoggedEvent<Type>, tables: Tables, log: PastEvents) => void;

/** A read model. Its handlers touch only its own tables, read no clock and cause nothing else. */
export interface Projection<Name extends string = string> {
  name: Name;
  /** Raise it with any change to `schema` or `apply`; the next process to open the store rebuilds. */
  version: number;
  tables: string[];
  /** Those of its earlier versions, which a replay clears away. */
  formerTables?: string[];
  /** Every table and index is written as `{name}`, so that a replay can fill a second generation. */
  schema: string;
  apply: { [Type in EventType]?: Apply<Type> };
  /** Runs after `apply`, for events of every type. */
  afterEach?: Apply<EventType>;
  /** In a replay, it takes the place of the handlers for a whole run of events, and gives the same tables. */
  inBulk?(events: LoggedEvent[], tables: Tables, log: PastEvents): void;
  /** Though it has handlers for mail, these tables come out right without any `isOrdinaryMail` event. */
  withoutMail?: string[];
  /** This table keeps its own history, so that `fill` can copy a past moment of it from the live one. */
  recall?: { table: string; fill(past: Tables, live: Tables, position: number): void };
}
