// Damage to the file itself. Whatever is not the log can be made again.
import { errorCode, PostbookError } from "../errors.js";
import { ChainCheck, ChainFault, verifyChain } from "../events/chain.js";
import { Connection } from "../events/connection.js";
import type { LogReader } from "../events/log.js";
import { runLong } from "../events/long-statement.js";
import { migrate } from "../events/migrations.js";
import { PROJECTIONS } from "../projections/catalog.js";
import { logIsDamaged } from "../store-errors.js";
import { noteDamage } from "./file.js";

const LOG_TABLES = ["events", "contents"];
/** A replay's other generation of tables, which may rightly be half built or half removed. */
const OTHER_GENERATION = /_(new|old)\d/;

interface SchemaEntry {
  type: string;
  name: string;
  tbl_name: string;
  sql: string | null;
}

const schemaOf = (connection: Connection): SchemaEntry[] => connection.all("SELECT * FROM sqlite_schema");

/** The tables, indexes and triggers that the migrations make, and that this store lacks. */
async function missingEntries(connection: Connection): Promise<SchemaEntry[]> {
  const model = await Connection.open("");
  const expected = await migrate(model)
    .then(() => schemaOf(model))
    .finally(() => model.close());
  const present = await connection.read(() => schemaOf(connection).map(({ name }) => name));
  return expected.filter(({ name }) => !present.includes(name));
}

/** The first fault in the file's structure, or in that of one table and its indexes. */
async function structuralFault(connection: Connection, table?: string): Promise<string | undefined> {
  const findings = await runLong(connection, `PRAGMA integrity_check(${table ? `"${table}"` : 5})`).catch((error) => {
    if (errorCode(error) !== "store_damaged" && errorCode(error) !== "SQLITE_ERROR") throw error;
    return [(error.cause ?? error).message as string];
  });
  const isFault = (line: string): boolean => line !== "ok" && !(/FTS5|fts5/.test(line) && OTHER_GENERATION.test(line));
  return findings
    .find(isFault)
    ?.split("\n")
    .find((line) => !line.startsWith("***"));
}

export async function fileFault(connection: Connection): Promise<string | undefined> {
  const [missing] = await missingEntries(connection);
  return missing ? `the ${missing.type} ${missing.name} is missing` : structuralFault(connection);
}

/** Throws unless every event and its content can be read, and match the chain. */
export async function requireSoundLog(connection: Connection, log: LogReader, check = new ChainCheck()): Promise<void> {
  await verifyChain(connection, log, check).catch((error) => {
    if (!(error instanceof ChainFault) && errorCode(error) !== "store_damaged") throw error;
    if (!(error instanceof ChainFault)) noteDamage(connection.database.name);
    const fault = error instanceof ChainFault ? error.message : "The log's own pages are damaged.";
    const { code, hint } = logIsDamaged(fault, connection.database.name);
    throw new PostbookError(code, fault, `The chain holds up to event ${check.head.seq}. ${hint}`, { cause: error });
  });
}

/** Takes out what is damaged, and rewrites the file without it. The projections that it took out are then outdated. */
export async function mendFile(connection: Connection, log: LogReader): Promise<boolean> {
  if (!(await fileFault(connection))) return false;
  await requireSoundLog(connection, log);
  try {
    await discard(connection, await damagedTables(connection));
    await runLong(connection, "VACUUM");
  } catch (error) {
    if (errorCode(error) !== "store_damaged") throw error;
    throw logIsDamaged(`${connection.database.name} cannot be mended in place.`, connection.database.name, error);
  }
  const missing = await missingEntries(connection);
  await connection.write(() => {
    for (const { sql } of missing) connection.database.exec(sql ?? "");
    // Indexes keep the number of the generation that made them, so none may come twice.
    connection.run("INSERT INTO replay_lease SELECT unixepoch(), 0 WHERE NOT EXISTS (SELECT 1 FROM replay_lease)");
  });
  return true;
}

async function damagedTables(connection: Connection): Promise<string[]> {
  const damaged: string[] = [];
  for (const { type, name } of await connection.read(() => schemaOf(connection)))
    if (type === "table" && (await structuralFault(connection, name))) damaged.push(name);
  return damaged;
}

/** `DROP` would walk the damaged pages, so their entries in the schema are deleted instead. */
function discard(connection: Connection, damaged: string[]): Promise<void> {
  // A search index is several tables, which begin with its name.
  const isPartOf = (tables: readonly string[], name: string): boolean =>
    tables.some((table) => name === table || name.startsWith(`${table}_`));
  const lost = PROJECTIONS.filter(({ tables }) => damaged.some((name) => isPartOf(tables, name)));
  const isGoing = ({ type, tbl_name }: SchemaEntry): boolean =>
    LOG_TABLES.includes(tbl_name)
      ? type === "index" && damaged.includes(tbl_name)
      : damaged.includes(tbl_name) ||
        OTHER_GENERATION.test(tbl_name) ||
        lost.some(({ tables }) => isPartOf(tables, tbl_name));
  const { database } = connection;
  return connection.write(() => {
    const entries = schemaOf(connection);
    if (entries.some((entry) => entry.name === "projection_versions" && !isGoing(entry)))
      for (const { name } of lost) connection.run("DELETE FROM projection_versions WHERE name = ?", name);
    database.unsafeMode(true).exec("PRAGMA writable_schema = ON");
    try {
      for (const { name } of entries.filter(isGoing))
        database.prepare("DELETE FROM sqlite_schema WHERE name = ?").run(name);
      database.exec(`PRAGMA schema_version = ${(connection.value<number>("PRAGMA schema_version") ?? 0) + 1}`);
    } finally {
      database.exec("PRAGMA writable_schema = RESET").unsafeMode(false);
    }
  });
}
