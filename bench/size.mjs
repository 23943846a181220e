import { statSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { AGENTS } from "./history.mjs";
import { mailbox } from "./measure.mjs";
import { body } from "./text.mjs";

const MESSAGES = 20_000;

export async function run(report) {
  const { bus, home } = await mailbox(...AGENTS);
  const [clients, file] = [AGENTS.map((name) => bus.as(name)), join(home, "postbook.db")];
  const measure = (work, target) => {
    const database = new Database(file);
    database.pragma("wal_checkpoint(TRUNCATE)");
    database.close();
    report(
      work,
      statSync(file).size,
      "their text",
      MESSAGES * 600,
      target,
      (bytes) => `${(bytes / 1e6).toFixed(1)} MB`,
    );
  };
  for (let n = 0; n < MESSAGES; n++) await clients[n % 10].send({ to: [AGENTS[(n + 1) % 10]], body: body() });
  measure("The store of 20,000 messages", 3);
  for (let n = 0; n < MESSAGES; n++) {
    const { messages } = await clients[n % 10].inbox({ limit: 1 });
    await clients[n % 10].ack({ ids: [messages[0].id] });
  }
  measure("Once each is read and acknowledged", 4);
}
