import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { LIMITS } from "../limits.js";
import { explainStoreError } from "../store-errors.js";
import type { Connection } from "./connection.js";

const THREAD = `
  const { parentPort, workerData: { driver, path, sql, values, timeout } } = require("node:worker_threads");
  let database;
  try {
    database = new (require(driver))(path, { fileMustExist: true, timeout });
    database.exec("PRAGMA secure_delete = ON");
    const statement = database.prepare(sql);
    parentPort.postMessage({ rows: statement.reader ? statement.pluck().all(...values) : (statement.run(...values), []) });
  } catch ({ code, message }) {
    parentPort.postMessage({ failure: { code, message } });
  } finally {
    database?.close();
  }`;

/** Runs a statement that goes through the whole file, in a thread of its own so that other callers are served. Gives its first column. */
export async function runLong({ database }: Connection, sql: string, ...values: unknown[]): Promise<string[]> {
  const driver = createRequire(import.meta.filename).resolve("better-sqlite3");
  const workerData = { driver, path: database.name, sql, values, timeout: LIMITS.lockWaitSeconds * 1000 };
  const worker = new Worker(THREAD, { eval: true, execArgv: [], workerData });
  const [[{ rows, failure }]] = await Promise.all([once(worker, "message"), once(worker, "exit")]);
  if (failure) throw explainStoreError(Object.assign(new Error(failure.message), failure), database.name);
  return rows;
}
