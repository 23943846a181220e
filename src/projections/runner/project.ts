import type { EventType } from "../../events/catalog.js";
import type { LoggedEvent } from "../../events/event.js";
import type { Apply, PastEvents, Projection } from "./projection.js";
import type { Tables } from "./tables.js";

export function createTables(projections: readonly Projection[], tables: Tables): void {
  for (const { schema } of projections) tables.connection.database.exec(tables.resolve(schema));
}

/** The one way that events reach projections, live and in replay. */
export function project(
  projections: readonly Projection[],
  events: LoggedEvent[],
  tables: Tables,
  log: PastEvents,
): void {
  for (const event of events) {
    for (const { apply, afterEach } of projections) {
      (apply[event.type] as Apply<EventType> | undefined)?.(event, tables, log);
      afterEach?.(event, tables, log);
    }
  }
}
