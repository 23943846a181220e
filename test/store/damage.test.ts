import { closeSync, copyFileSync, openSync, readdirSync, readFileSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { startHub } from "../machines/stage.js";
import { refusal, sandbox } from "../support/sandbox.js";

const PAGE_BYTES = 4096;
const MESSAGES = 150;

function zero(file, page) {
  const descriptor = openSync(file, "r+");
  writeSync(descriptor, Buffer.alloc(PAGE_BYTES), 0, PAGE_BYTES, (page - 1) * PAGE_BYTES);
  closeSync(descriptor);
}

/** The last page of a table or an index, or the first of the free list. */
function pageOf(file, name) {
  const database = new Database(file);
  database.pragma("wal_checkpoint(TRUNCATE)");
  const page = database.prepare("SELECT max(pageno) FROM dbstat WHERE name = ?").pluck().get(name);
  database.close();
  return page ?? readFileSync(file).readUInt32BE(32);
}

async function filled(box = sandbox()) {
  const bus = await box.bus({ agents: ["alice", "bob"] });
  for (let n = 0; n < MESSAGES; n++)
    await bus.as("alice").send({ to: "bob", body: `Word${n} and more`, retry_key: `k${n}` });
  await bus.replay();
  const { file } = await bus.backup({ file: join(box.root, "backup.db") });
  await bus.close();
  return { box, backup: file };
}

async function expectToWorkFully(box, messages) {
  const bus = await box.bus();
  expect((await bus.as("bob").inbox({ limit: 1000 })).messages).toHaveLength(messages);
  const { id } = await bus.as("director").send({ to: "bob", body: "Afterwards" });
  expect((await bus.as("bob").search({ query: "afterwards" })).results).toHaveLength(1);
  await bus.redact({ id, reason: "A test" });
  await bus.backup({ file: join(box.root, "second.db") });
  await bus.replay();
  await bus.verify();
}

const commandIn = ({ hint }) => /`postbook ([^`]*)`/.exec(hint)[1];

test.each([
  "receipts_unread",
  "receipts",
  "search_data",
  "agents",
  "passed_over",
  "presence",
  "projection_versions",
  "replay_lease",
  "events_by_retry_key",
  "the free list",
])("verify finds a zeroed page of %s, and the command that it names mends it", async (name) => {
  const { box } = await filled();
  zero(box.store, pageOf(box.store, name.replace(/^receipts_unread$/, "receipts_unread_new1")));
  const found = await refusal(box.json(["verify"]));
  expect([found.code, commandIn(found)]).toEqual(["store_damaged", "replay"]);
  expect(await box.json(["replay"])).toMatchObject({ mended: true });
  await expectToWorkFully(box, MESSAGES);
});

test("a running agent goes on through a repair, also a second one, and nothing that it sends is lost", async () => {
  const { box } = await filled();
  const { call } = await box.mcp({ env: { POSTBOOK_AGENT: "alice" } });
  let sent = 0;
  for (const table of ["work", "receipts"]) {
    await call("whoami");
    zero(box.store, pageOf(box.store, table));
    let isMended = false;
    const mending = box.json(["replay"]).finally(() => (isMended = true));
    while (!isMended && sent < 400)
      await call("send", { to: "bob", body: `During ${sent}` }).then(
        () => sent++,
        (error) => expect(error.code).toBe("store_damaged"),
      );
    expect(await mending).toMatchObject({ mended: true });
    await call("send", { to: "bob", body: `After ${sent++}` });
  }
  await expectToWorkFully(box, MESSAGES + sent);
});

test("a trigger that was dropped is found, and put back", async () => {
  const { box } = await filled();
  box.database().exec("DROP TRIGGER events_never_delete");
  expect((await refusal(box.json(["verify"]))).message).toContain("the trigger events_never_delete is missing");
  await box.json(["replay"]);
  expect(() => box.database().exec("DELETE FROM events")).toThrow("immutable");
});

test.each(["events", "contents", "the header"])(
  "damage to %s names restore, with a backup or without",
  async (name) => {
    const { box, backup } = await filled();
    zero(box.store, name === "the header" ? 1 : pageOf(box.store, name));
    const other = sandbox();
    copyFileSync(box.store, join(other.folder(".postbook"), "postbook.db"));
    for (const command of ["verify", "replay"])
      expect(commandIn(await refusal(box.json([command])))).toBe("restore BACKUP");
    await box.json(["restore", backup]);
    await expectToWorkFully(box, MESSAGES);

    const { head } = await other.json(["restore", "--salvage"]);
    expect(head.seq > MESSAGES / 2).toBe(name !== "the header");
    await other.json(["whoami"], { env: { POSTBOOK_AGENT: "bob" } });
    await expectToWorkFully(
      other,
      (await other.json(["log", "--type", "message.sent", "--limit", "1000"])).events.length,
    );
  },
);

test("a copy whose log is damaged is fetched again by the command that the error names", async () => {
  const { box } = await filled(await (await (await startHub()).account("sam")).join());
  const copy = join(
    box.home,
    readdirSync(box.home).find((name) => /^copy-.*db$/.test(name)),
  );
  zero(copy, pageOf(copy, "contents"));
  const command = commandIn(await refusal(box.json(["verify"])));
  expect(command).toBe("backend reset");
  await box.json(command.split(" "));
  await expectToWorkFully(box, MESSAGES);
});

test("a damaged code cache is made again", async () => {
  const box = sandbox();
  await box.json(["agents"]);
  const cache = join(box.home, "cache", readdirSync(join(box.home, "cache"))[0]);
  for (const share of [0.1, 0.3, 0.9]) {
    zero(cache, Math.round((statSync(cache).size * share) / PAGE_BYTES));
    const { ino } = statSync(cache);
    expect(await box.json(["agents"])).toMatchObject({ agents: [] });
    expect(statSync(cache).ino).not.toBe(ino);
  }
});

test.each(["the first page", "sqlite_schema"])("damage to %s names a command that can mend it", async (name) => {
  const { box, backup } = await filled();
  zero(box.store, name === "sqlite_schema" ? pageOf(box.store, name) : 1);
  for (const command of ["verify", "replay"])
    expect(commandIn(await refusal(box.json([command])))).toBe("restore BACKUP");
  await box.json(["restore", backup]);
  await expectToWorkFully(box, MESSAGES);
});

test("a running process confirms nothing more once the log is known to be damaged", async () => {
  const { box, backup } = await filled();
  const running = (await box.bus()).as("alice");
  await running.send({ to: "bob", body: "Its pages are cached" });
  // From another process, since to close the file here would drop this one's locks.
  await box.shell(`dd if=/dev/zero of='${box.store}' bs=${PAGE_BYTES} count=60 conv=notrunc`);
  expect((await refusal(box.json(["verify"]))).code).toBe("store_damaged");
  expect((await refusal(running.send({ to: "bob", body: "Lost" }))).message).toContain("found damaged");
  await box.json(["restore", backup]);
  await expectToWorkFully(box, MESSAGES);
});

test("restore is the director's, and refuses a retry key that it could not honour", async () => {
  const { box, backup } = await filled();
  await box.json(["--as", "alice", "send", "bob", "After the backup"]);
  expect((await refusal(box.json(["--as", "alice", "restore", backup]))).code).toBe("forbidden");
  expect((await box.cli(["--retry-key", "k", "restore", backup])).stderr).toContain("leave out --retry-key");
  await expectToWorkFully(box, MESSAGES + 1);
});
