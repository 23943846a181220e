import type { Connection } from "../events/connection.js";
import { PROJECTIONS } from "../projections/catalog.js";
import type { Projection } from "../projections/runner/projection.js";
import { Tables } from "../projections/runner/tables.js";

const OWNERS = new Map<string, Projection>(
  PROJECTIONS.flatMap((projection) => projection.tables.map((table) => [table, projection] as const)),
);

/** A query has come to a table that has not been brought to its moment yet. */
export class NotReplayed extends Error {
  constructor(
    readonly table: string,
    readonly projection: Projection,
  ) {
    super(table);
  }
}

/** The tables of one query. It may read only those that are ready. */
export class PastTables extends Tables {
  private readonly checked = new Set<string>();

  constructor(
    connection: Connection,
    private readonly isReady: (table: string, projection: Projection) => boolean,
  ) {
    super(connection);
  }

  override resolve(template: string): string {
    if (!this.checked.has(template)) {
      for (const [, table = ""] of template.matchAll(/\{(\w+)\}/g)) {
        const projection = OWNERS.get(table);
        if (projection && !this.isReady(table, projection)) throw new NotReplayed(table, projection);
      }
      this.checked.add(template);
    }
    return super.resolve(template);
  }
}
