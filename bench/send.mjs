import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { compare, mailbox, now } from "./measure.mjs";
import { body } from "./text.mjs";

const ROUNDS = 3000;
const WAITS = 200;

/** The least that a confirmed write can cost: one row, in WAL mode, synced. */
export function bareInsert(folder) {
  const database = new Database(join(folder, "bare.db"));
  database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE messages (body TEXT)");
  const insert = database.prepare("INSERT INTO messages VALUES (?)");
  return (text) => insert.run(text);
}

export async function run(report) {
  const { bus, root, env } = await mailbox("alice", "bob", "carol");
  const [alice, insert] = [bus.as("alice"), bareInsert(root)];
  const bodies = Array.from({ length: 2 * ROUNDS }, body);
  const { bare, send } = await compare(ROUNDS, {
    bare: (round) => insert(bodies[round]),
    send: (round) => alice.send({ to: ["bob"], body: bodies[round] }),
  });
  report("Send", send, "a bare durable insert", bare, 2.3);

  const waiter = fork(new URL("waiter.mjs", import.meta.url), ["carol"], { env });
  await once(waiter, "message");
  const { arrival } = await compare(WAITS, {
    async arrival(round) {
      // Long enough for the other process to be waiting again.
      await sleep(10);
      const [start, arrived] = [now(), once(waiter, "message")];
      await alice.send({ to: ["carol"], body: bodies[round] });
      return (await arrived)[0] - start;
    },
  });
  waiter.kill();
  await once(waiter, "exit");
  report("Until a waiting process has new mail", arrival, "that send", send, 5);
}
