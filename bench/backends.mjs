import { execFileSync } from "node:child_process";
import pg from "pg";
import { sql, startPostgres } from "../scripts/postgres.mjs";
import { POSTBOOK } from "../scripts/scratch.mjs";
import { cleanUp, compare, mailbox, mailboxAfter } from "./measure.mjs";
import { startServer } from "./server.mjs";
import { body } from "./text.mjs";
import { writeTogether } from "./writers.mjs";

const ROUNDS = 2000;

const postbook = ({ env }, ...words) => execFileSync(process.execPath, [POSTBOOK, ...words], { env });
const homeOn = (url, token, ...agents) =>
  mailboxAfter((scratch) => {
    postbook(scratch, "backend", "set", url);
    if (token) postbook(scratch, "login", token);
  }, agents);

async function measureSends(report, server, hub) {
  const client = new pg.Client(server.url());
  await client.connect();
  await client.query("CREATE TABLE messages (body text)");
  const { token } = await hub.bus.createAccount({ name: "sam" });
  const [onDatabase, onHub] = [
    await homeOn(server.url(), "", "alice", "bob"),
    await homeOn(hub.url, token, "alice", "bob"),
  ];
  const bodies = Array.from({ length: 2 * ROUNDS }, body);
  const sender =
    ({ bus }, alice = bus.as("alice")) =>
    (round) =>
      alice.send({ to: ["bob"], body: bodies[round] });
  const times = await compare(ROUNDS, {
    bare: (round) =>
      client.query({ name: "insert", text: "INSERT INTO messages VALUES ($1)", values: [bodies[round]] }),
    database: sender(onDatabase),
    hub: sender(onHub),
  });
  await client.end();
  report("Send on PostgreSQL", times.database, "a bare durable insert there", times.bare, 5);
  report("Send through a hub", times.hub, "that insert", times.bare);
}

export async function run(report) {
  const [server, host] = [await startPostgres(), await mailbox()];
  const { api, stop } = await startServer(host.env, "--host", "127.0.0.1");
  try {
    await measureSends(report, server, { bus: host.bus, url: new URL(api).origin }).finally(stop);
    for (const count of [1, 4, 16]) {
      await sql(server.url(), `CREATE DATABASE homes${count}`);
      const homes = [];
      while (homes.length < count) homes.push(await homeOn(server.url(`homes${count}`)));
      const { each, errors } = await writeTogether(homes);
      report.limit(
        `Sends on PostgreSQL from ${count} of its homes, with ${errors} errors`,
        1000 / each,
        undefined,
        "a second",
      );
      await cleanUp();
    }
  } finally {
    await server.stop();
  }
}
