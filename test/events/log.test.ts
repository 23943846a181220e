import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { digestContent, hashEvent } from "../../src/events/hash.js";
import { upcast } from "../../src/events/upcast.js";
import { HANDOFF, refusal, sandbox } from "../support/sandbox.js";

const VECTORS = JSON.parse(readFileSync(new URL("../../docs/internals/hash-vectors.json", import.meta.url), "utf8"));

async function storeWithMail() {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice", "bob"] });
  const sent = await bus.as("alice").send({ to: ["bob"], body: "hunter2", subject: "hunter2", retry_key: "k" });
  await bus.as("bob").reply({ id: sent.id, body: "Noted" });
  return { bus, sent, database: box.database() };
}

describe("the hash chain", () => {
  test("matches the published vectors", () => {
    let previous = null;
    for (const { event, salt, content } of VECTORS) {
      expect(hashEvent(previous, event)).toBe(event.hash);
      if (content) expect(digestContent(Buffer.from(salt, "hex"), Buffer.from(content))).toBe(event.content_digest);
      previous = event.hash;
    }
    expect(VECTORS).toHaveLength(3);
  });

  test("of a real store can be checked from its description alone", async () => {
    const { database } = await storeWithMail();
    let previous = null;
    for (const row of database.prepare("SELECT * FROM events ORDER BY seq").raw().all()) {
      const hash = row.pop();
      expect(
        createHash("sha256")
          .update(JSON.stringify([previous, ...row]))
          .digest("hex"),
      ).toBe(hash);
      previous = hash;
    }
  });

  test.each([
    ["UPDATE events SET actor = 'director' WHERE seq = :seq", "Event :seq does not match its hash."],
    ["DELETE FROM events WHERE seq = :seq", "Event :seq is missing."],
    [
      `UPDATE contents SET bytes = CAST('{"body":"x"}' AS BLOB) WHERE seq = :seq`,
      "The content of event :seq does not match its digest.",
    ],
    ["DELETE FROM contents WHERE seq = :seq", "The content of event :seq is missing."],
    [
      "INSERT INTO contents SELECT 1, salt, bytes FROM contents WHERE seq = :seq",
      "Event 1 has content that its hash does not cover.",
    ],
  ])("exposes %s", async (sql, message) => {
    const { bus, sent, database } = await storeWithMail();
    for (const name of database.prepare("SELECT name FROM sqlite_schema WHERE type = 'trigger'").pluck().all()) {
      database.exec(`DROP TRIGGER ${name}`);
    }
    database.prepare(sql).run({ seq: sent.seq });
    expect(await refusal(bus.verify())).toMatchObject({
      code: "store_damaged",
      message: message.replace(":seq", sent.seq),
    });
  });
});

test.each([
  "UPDATE events SET type = 'x'",
  "DELETE FROM events",
  "INSERT OR REPLACE INTO events SELECT * FROM events WHERE seq = 1",
  "INSERT INTO events SELECT 1000, id, type, version, time, actor, session, NULL, data, NULL, hash FROM events LIMIT 1",
  `INSERT OR REPLACE INTO events SELECT (SELECT max(seq) + 1 FROM events), id, type, version, time, actor, session,
     retry_key, data, NULL, hash FROM events WHERE retry_key = 'k'`,
  "UPDATE contents SET bytes = x'7b7d'",
  "DELETE FROM contents",
  "INSERT OR REPLACE INTO contents SELECT seq, salt, x'7b7d' FROM contents",
])("the log refuses %s", async (sql) => {
  const { database } = await storeWithMail();
  expect(() => database.exec(sql)).toThrow("the log is immutable");
});

test("prose is in contents and the search index alone", async () => {
  const { bus, database } = await storeWithMail();
  await bus.as("alice").setStatus({ status: "working", task: "hunter2" });
  await bus.as("alice").handoff({ to: ["bob"], ...HANDOFF, objective: "hunter2", files: ["hunter2: hunter2"] });
  await bus.as("alice").request({ to: ["bob"], topic: "hunter2" });
  await bus.profile({ agent: "bob", charter: "hunter2" });
  const holders = database
    .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'search*'")
    .pluck()
    .all()
    .filter((table) => String(database.prepare(`SELECT * FROM ${table}`).raw().all()).includes("hunter2"));
  expect(holders).toEqual(["contents"]);
});

test("erased content shows as erased, also in a reply's subject, and its retry key still holds", async () => {
  const { bus, sent, database } = await storeWithMail();
  database.exec(`UPDATE contents SET salt = zeroblob(16), bytes = zeroblob(length(bytes)) WHERE seq = ${sent.seq}`);
  await bus.replay();
  expect((await bus.as("bob").read({ id: sent.id, thread: true })).messages).toMatchObject([
    { subject: null, body: "[erased]" },
    { subject: null, body: "Noted" },
  ]);
  expect((await bus.as("bob").search({ query: "hunter2" })).results).toEqual([]);
  expect(
    await bus.as("alice").send({ to: ["bob"], body: "hunter2", subject: "hunter2", retry_key: "k" }),
  ).toMatchObject({ id: sent.id, duplicate: true });
});

test("an old event is brought up to date step by step, and a newer one is refused", () => {
  const history = {
    versions: { "thing.done": 3 },
    steps: { "thing.done": { 1: ({ n }) => ({ count: n }), 2: (data) => ({ ...data, unit: "each" }) } },
  };
  const stored = (version, data) => ({ seq: 7, type: "thing.done", version, data: JSON.stringify(data) });
  expect(upcast(stored(1, { n: 2 }), history).data).toEqual({ count: 2, unit: "each" });
  expect(upcast(stored(3, { count: 2, unit: "kg" }), history).data).toEqual({ count: 2, unit: "kg" });
  expect(() => upcast(stored(4, {}), history)).toThrow(expect.objectContaining({ code: "store_newer" }));
  expect(() => upcast(stored(1, {}))).toThrow(expect.objectContaining({ code: "store_newer" }));
});
