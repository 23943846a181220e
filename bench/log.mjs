import { spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { POSTBOOK } from "../scripts/scratch.mjs";
import { AGENTS, writeHistory } from "./history.mjs";
import { mailbox, now } from "./measure.mjs";
import { body } from "./text.mjs";

const PEAK_MEMORY = fileURLToPath(new URL("peak-memory.cjs", import.meta.url));

export async function timed(env, ...args) {
  const start = now();
  const child = spawn(process.execPath, ["--require", PEAK_MEMORY, POSTBOOK, ...args], {
    env,
    stdio: ["ignore", "ignore", "inherit", "pipe"],
  });
  const [megabytes, [status]] = await Promise.all([text(child.stdio[3]), once(child, "exit")]);
  if (status !== 0) throw new Error(`postbook ${args[0]} ended with ${status}.`);
  return { time: now() - start, megabytes: Number(megabytes) };
}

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

async function measure(messages) {
  const { bus, env, root } = await mailbox();
  const file = writeHistory(root, messages);
  const figures = {
    import: await timed(env, "import", file),
    export: await timed(env, "export"),
    verify: await timed(env, "verify"),
    replay: await besideWriter(bus, timed(env, "replay")),
  };
  const alone = await indexAlone(root, file);
  rmSync(file);
  return { figures, alone };
}

export async function run(report) {
  const [small, large] = [await measure(100_000), await measure(1_000_000)];
  for (const [name, { time, megabytes }] of Object.entries(large.figures)) {
    report(`${name} of 1,000,000 messages`, time, "ten times that of 100,000", 10 * small.figures[name].time, 1.3);
    report.limit(`${name}, peak memory`, megabytes, 250, "MB");
  }
  report("replay beside a writer", large.figures.replay.time, "FTS5 alone", large.alone, 3);
  report.limit("The longest send beside that replay", large.figures.replay.longest, 250, "ms");
}
