import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { Connection } from "../../src/events/connection.js";
import { MIGRATIONS, migrate } from "../../src/events/migrations.js";
import { requireSafeNode, requireSafeSqlite } from "../../src/events/sqlite.js";
import { refusal, sandbox } from "../support/sandbox.js";

test("a new home is private, and its connections are durable and erase what they delete", async () => {
  const box = sandbox();
  const { connection } = (await box.bus({ agents: ["alice"] })).door.runtime.store;
  await box.json(["whoami", "--as", "alice"]);
  const open = [".", ...readdirSync(box.home)].filter((name) => statSync(join(box.home, name)).mode & 0o077);
  expect(open).toEqual([]);
  expect(["journal_mode", "synchronous", "secure_delete"].map((name) => connection.value(`PRAGMA ${name}`))).toEqual([
    "wal",
    2,
    1,
  ]);
});

test.each([
  ["format", `PRAGMA user_version = ${MIGRATIONS.length + 1}`],
  ["projection", "UPDATE projection_versions SET version = version + 1 WHERE name = 'inbox'"],
  ["projection that is unknown here", "INSERT INTO projection_versions VALUES ('future', 1)"],
])("a newer %s is refused, by a running process too", async (_what, sql) => {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice"] });
  const database = box.database();
  database.exec(sql);
  const events = database.prepare("SELECT count(*) FROM events").pluck();
  const before = events.get();
  for (const call of [
    () => bus.as("alice").send({ to: ["alice"], body: "x" }),
    () => bus.as("alice").inbox(),
    () => bus.replay(),
    () => box.json(["agents"]),
  ]) {
    expect(await refusal(call())).toMatchObject({
      code: "store_newer",
      hint: expect.stringContaining("Restart this session"),
    });
  }
  expect(events.get()).toBe(before);
});

test("an older projection is rebuilt once, however many processes find it so", async () => {
  const box = sandbox();
  await (await box.bus({ agents: ["alice"] })).as("alice").send({ to: ["alice"], body: "x" });
  const database = box.database();
  database.exec("UPDATE projection_versions SET version = 0 WHERE name = 'inbox'; DELETE FROM unread_counts");
  const counts = await Promise.all([1, 2, 3, 4].map(() => box.json(["unread", "--as", "alice"])));
  expect(counts).toEqual(Array(4).fill({ unread: 1 }));
  expect(database.prepare("SELECT name FROM sqlite_schema WHERE name GLOB 'receipts_unread*'").pluck().all()).toEqual([
    "receipts_unread_new1",
  ]);
});

test("a migration takes a backup first, and one that fails changes nothing", async () => {
  const box = sandbox();
  await (await box.bus({ agents: ["alice"] })).close();
  const format = MIGRATIONS.length;
  const connection = await Connection.open(box.store);
  await expect(migrate(connection, [...MIGRATIONS, "CREATE TABLE half (x); nonsense"])).rejects.toThrow("syntax error");
  expect(connection.value("SELECT count(*) FROM sqlite_schema WHERE name = 'half'")).toBe(0);
  await migrate(connection, [...MIGRATIONS, "CREATE TABLE later (x)"]);
  expect(connection.value("PRAGMA user_version")).toBe(format + 1);

  const backup = new Database(`${box.store}.format-${format}.backup`, { readonly: true });
  expect(backup.pragma("user_version", { simple: true })).toBe(format);
  expect(backup.prepare("SELECT * FROM events").all()).toEqual(connection.all("SELECT * FROM events"));
  backup.close();
  connection.close();
});

test("a file that is not a store is refused and left alone", async () => {
  const box = sandbox();
  box.folder(".postbook");
  writeFileSync(box.store, "Not a database, but long enough to be taken for one.".repeat(10));
  expect((await refusal(box.json(["agents"]))).code).toBe("store_damaged");
  expect(statSync(box.store).size).toBe(520);
});

test("versions that lose writes or crash are refused", () => {
  expect(() => requireSafeSqlite("3.51.2")).toThrow("can lose writes");
  expect(() => requireSafeSqlite("3.9.9")).toThrow("can lose writes");
  expect(() => requireSafeNode("22.13.1", "13.0.0")).toThrow("needs Node 22.14");
  expect(() => [
    requireSafeSqlite("3.51.3"),
    requireSafeNode("20.20.0", "12.11.1"),
    requireSafeNode("24.0.0", "13.1.0"),
  ]).not.toThrow();
});
