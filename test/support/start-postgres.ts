import { startPostgres } from "../../scripts/postgres.mjs";

/** One server for the whole behaviour suite, in which each test has a database. */
export default async function setUp({ provide }) {
  const server = await startPostgres({ settings: ["fsync=off"] });
  provide("backend", { url: server.url("") });
  return server.stop;
}
