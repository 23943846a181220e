import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { EVENT_VERSIONS } from "../../src/events/catalog.js";
import { MIGRATIONS } from "../../src/events/migrations.js";
import { simulate } from "../simulator/simulate.js";
import { sandbox } from "../support/sandbox.js";

const FOLDER = fileURLToPath(new URL("../fixtures/stores", import.meta.url));

/** What a user would miss, as of the frozen head: opening the store settles what has come due since. */
async function viewsOf(bus, at) {
  const director = bus.as("director");
  const { agents } = await bus.listAgents({ all: true, at });
  const mailbox = async ({ name }) =>
    (await director.inbox({ of: name, all: true, limit: 1000, at })).messages.map(
      ({ id, from, body, status }) => `${id} ${from} ${status} ${body}`,
    );
  const sorted = agents.toSorted((left, right) => left.id.localeCompare(right.id));
  return {
    agents: sorted.map(({ id, name, charter, team }) => ({ id, name, charter, team })),
    mail: await Promise.all(sorted.map(mailbox)),
    board: (await director.boardRead({ scope: "repo:shop", key: "plan", history: true, at })).entries.map(
      ({ version, value }) => [version, value],
    ),
  };
}

// A released format's files never change. POSTBOOK_TEST_FREEZE=1 writes those of the current one.
test.runIf(process.env.POSTBOOK_TEST_FREEZE)(
  "freezes a store that holds every type of event",
  { timeout: 600_000 },
  async () => {
    for (let seed = 1; ; seed++) {
      const box = sandbox();
      const types = new Set((await simulate(seed, box.home, { steps: 700, keeps: true })).map(({ type }) => type));
      if (Object.keys(EVENT_VERSIONS).some((type) => !types.has(type))) continue;
      const bus = await box.bus();
      const { head } = await bus.verify();
      const { file } = await bus.backup({ file: join(box.root, "frozen.db") });
      mkdirSync(FOLDER, { recursive: true });
      writeFileSync(join(FOLDER, `format-${MIGRATIONS.length}.db.gz`), gzipSync(readFileSync(file)));
      writeFileSync(
        join(FOLDER, `format-${MIGRATIONS.length}.json`),
        JSON.stringify({ head, views: await viewsOf(bus, head.seq) }, null, 1),
      );
      return void expect(types.size).toBe(Object.keys(EVENT_VERSIONS).length);
    }
  },
);

test.each(MIGRATIONS.map((_, index) => `format-${index + 1}`))(
  "the frozen store of %s opens whole, and takes new mail",
  async (name) => {
    const box = sandbox();
    const { head, views } = JSON.parse(readFileSync(join(FOLDER, `${name}.json`), "utf8"));
    writeFileSync(
      join(box.folder(".postbook"), "postbook.db"),
      gunzipSync(readFileSync(join(FOLDER, `${name}.db.gz`))),
    );
    const bus = await box.bus();
    await bus.verify({ head: `${head.seq}:${head.hash}` });
    expect(await viewsOf(bus, head.seq)).toEqual(views);
    expect((await bus.as("director").send({ to: "ann", body: "Years later" })).seq).toBeGreaterThan(head.seq);
    await bus.verify();
  },
);

test("the newest frozen store holds every type of event", () => {
  const file = join(sandbox().root, "frozen.db");
  writeFileSync(file, gunzipSync(readFileSync(join(FOLDER, `format-${MIGRATIONS.length}.db.gz`))));
  const database = new Database(file);
  const types = database.prepare("SELECT DISTINCT type FROM events ORDER BY type").pluck().all();
  database.close();
  expect(types).toEqual(Object.keys(EVENT_VERSIONS).sort());
});
