import * as passedOver from "../../projections/passed-over.js";
import * as upgrades from "../../projections/upgrades.js";
import { Copy } from "../../store/backends/copy.js";
import { task } from "../operation.js";

export interface StoreState {
  file: string;
  sqlite: string;
  events: number;
  backend: string | undefined;
  /** What a log that others read has yet to be upgraded for. */
  held_back: upgrades.NewerEvent[];
  passed_over: passedOver.PassedOver | undefined;
}

/** It fails as a real write would. Asking is no use of an account, so it starts no trial. */
export const examineStore = task("examine_store", async (_input: undefined, { store }): Promise<StoreState> => {
  const { connection, log, tables } = store;
  await store.catchUp("export");
  await store.probe();
  return store.read(() => ({
    file: connection.database.name,
    sqlite: connection.sqliteVersion(),
    events: log.head().seq,
    backend: store instanceof Copy ? store.remote.name : undefined,
    held_back: store.isReadByOthers() ? upgrades.notAllowed(tables) : [],
    passed_over: passedOver.earliest(tables, 1)[0],
  }));
});
