import type { FaultsBetween } from "../events/log.js";
import type { Projection } from "./runner/projection.js";
import type { Tables } from "./runner/tables.js";

export interface PassedOver {
  seq: number;
  type: string;
  fault: string;
}

/** The events whose hash is valid and whose shape is not. They stay in the log, and no other projection sees them. */
export const projection: Projection<"passed_over"> = {
  name: "passed_over",
  version: 1,
  tables: ["passed_over"],
  schema: "CREATE TABLE {passed_over} (seq INTEGER PRIMARY KEY, type TEXT NOT NULL, fault TEXT NOT NULL) STRICT;",
  apply: {
    "log.passed_over"({ seq, data }, tables) {
      tables.run("INSERT INTO {passed_over} VALUES (?, ?, ?)", seq, data.type, data.fault);
    },
  },
};

export function faultsIn(tables: Tables): FaultsBetween {
  return (first, last) => tables.all("SELECT seq, fault FROM {passed_over} WHERE seq BETWEEN ? AND ?", first, last);
}

export function earliest(tables: Tables, limit: number): PassedOver[] {
  return tables.all<PassedOver>("SELECT * FROM {passed_over} ORDER BY seq LIMIT +?", limit);
}
