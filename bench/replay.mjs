import { createReadStream } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { AGENTS, writeHistory } from "./history.mjs";
import { timed } from "./log.mjs";
import { mailbox, now } from "./measure.mjs";
import { body } from "./text.mjs";

/** The same text into the same kind of index, with nothing else to do. Reading the file is not counted. */
async function indexAlone(folder, file) {
  const database = new Database(join(folder, "alone.db"));
  database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    CREATE VIRTUAL TABLE search USING fts5(text, content = '', columnsize = 0, tokenize = 'porter unicode61 remove_diacritics 2')`);
  const insert = database.prepare("INSERT INTO search (rowid, text) VALUES (?, ?)");
  const batch = [];
  let time = 0;
  const flush = () => {
    const start = now();
    database.transaction(() => batch.splice(0).map((row) => insert.run(row)))();
    time += now() - start;
  };
  for await (const line of createInterface(createReadStream(file))) {
    const { seq, content } = JSON.parse(line);
    if (content && batch.push([seq, JSON.parse(content).body]) === 500) flush();
  }
  flush();
  database.close();
  return time;
}

async function besideWriter(bus, work) {
  let [isDone, longest] = [false, 0];
  const result = work.finally(() => (isDone = true));
  while (!isDone) {
    const start = now();
    await bus.as(AGENTS[0]).send({ to: [AGENTS[1]], body: body() });
    longest = Math.max(longest, now() - start);
    await sleep(20);
  }
  return { ...(await result), longest };
}

export async function run(report) {
  const { bus, env, root } = await mailbox();
  const file = writeHistory(root, 100_000);
  await timed(env, "import", file);
  const { time, longest } = await besideWriter(bus, timed(env, "replay"));
  report("Replay of 100,000 messages, beside a writer", time, "FTS5 alone", await indexAlone(root, file), 2.5);
  report.limit("The longest send beside that replay", longest, 250, "ms");
}
