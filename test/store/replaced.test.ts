import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { racerIn } from "../support/racers.js";
import { refusal, sandbox } from "../support/sandbox.js";
import { serve } from "../support/server.js";
import { claudeStandIn } from "../support/stand-ins.js";

const bodiesFor = async (box, name, options) =>
  (await box.json(["inbox", "--all", "--peek", "--limit", "1000", "--as", name], options)).messages
    .map(({ body }) => body)
    .sort();

async function withBackup() {
  const box = sandbox();
  for (const name of ["alice", "bob"]) await box.json(["whoami"], { env: { POSTBOOK_AGENT: name } });
  await box.json(["send", "bob", "Before", "--as", "alice"]);
  const { file } = await box.json(["backup", join(box.root, "backup.db")]);
  return { box, file };
}

const REPLACEMENTS = {
  "the home is deleted": ({ box }) => rmSync(box.home, { recursive: true }),
  "the file alone is deleted": ({ box }) => rmSync(box.store),
  "its WAL is deleted": ({ box }) => ["-wal", "-shm"].map((end) => rmSync(box.store + end)),
  "a backup is copied into a new home": ({ box, file }) => {
    renameSync(box.home, `${box.home}-old`);
    mkdirSync(box.home, { mode: 0o700 });
    copyFileSync(file, box.store);
  },
  "a backup is restored": ({ box, file }) => box.json(["restore", file]),
};

describe.each(Object.keys(REPLACEMENTS))("when %s", (what) => {
  test("an MCP server goes on with the store that is there, each time", async () => {
    const stage = await withBackup();
    const { call } = await stage.box.mcp({ env: { POSTBOOK_AGENT: "alice" } });
    for (const time of ["First", "Second"]) {
      await call("whoami");
      rmSync(`${stage.box.home}-old`, { recursive: true, force: true });
      await REPLACEMENTS[what](stage);
      await call("send", { to: "director", body: time });
      expect(await bodiesFor(stage.box, "director")).toContain(time);
    }
    await stage.box.json(["verify"]);
  });

  test("the library, a wait and the server confirm nothing", async () => {
    const stage = await withBackup();
    const [bus, server] = [await stage.box.bus(), await serve(stage.box)];
    const waited = refusal(bus.as("alice").wait({ timeout_s: 60 }));
    await bus.as("bob").unread();
    await REPLACEMENTS[what](stage);
    expect(await refusal(bus.as("alice").send({ to: "bob", body: "Lost" }))).toMatchObject({
      code: "backend_switched",
      message: expect.stringContaining("deleted or replaced"),
    });
    expect((await waited).code).toBe("backend_switched");
    expect((await server.fetch(server.key, "POST /send", { to: "bob", body: "Lost" })).ok).toBe(false);
  });
});

test("a store that is replaced while a write waits for the lock does not confirm it", async () => {
  const { box } = await withBackup();
  const [bus, database] = [await box.bus(), box.database()];
  await bus.as("alice").unread();
  database.exec("BEGIN IMMEDIATE");
  const sent = refusal(bus.as("alice").send({ to: "bob", body: "Lost" }));
  await new Promise((resolve) => setTimeout(resolve, 100));
  rmSync(box.home, { recursive: true });
  database.exec("COMMIT");
  expect((await sent).code).toBe("backend_switched");
});

test("an emptied store is damaged and not new, for a running process too, until it is restored", async () => {
  const { box, file } = await withBackup();
  const { call } = await box.mcp({ env: { POSTBOOK_AGENT: "alice" } });
  await call("whoami");
  truncateSync(box.store);
  for (const attempt of [
    () => box.json(["verify"]),
    () => call("send", { to: "bob", body: "Lost" }),
    () => box.json(["agents"]),
  ])
    expect(await refusal(attempt())).toMatchObject({
      code: "store_damaged",
      hint: expect.stringContaining("postbook restore"),
    });
  await box.json(["restore", file]);
  await call("send", { to: "bob", body: "After" });
  expect(await bodiesFor(box, "bob")).toEqual(["After", "Before"]);
});

test("beside writers, each confirmed message is in the restored store or in the one set aside", async () => {
  const { box, file } = await withBackup();
  const { call } = await box.mcp({ env: { POSTBOOK_AGENT: "alice" } });
  const [racer, confirmed] = [racerIn(box, "alice"), []];
  let isOver = false;
  const keepSending = async (name, send) => {
    for (let n = 0; !isOver && n < 450; n++)
      if ((await send({ to: "bob", body: `${name} ${n}` })).id) confirmed.push(`${name} ${n}`);
  };
  const senders = [
    keepSending("mcp", (input) => call("send", input).catch((error) => ({ error }))),
    keepSending("library", (input) => racer("send", input)),
  ];
  await expect.poll(() => confirmed.length).toBeGreaterThan(10);
  const { set_aside, events_left_behind } = await box.json(["restore", file]);
  isOver = true;
  await Promise.all(senders);
  const old = { env: { POSTBOOK_HOME: set_aside } };
  expect([...(await bodiesFor(box, "bob")), ...(await bodiesFor(box, "bob", old))]).toEqual(
    expect.arrayContaining(confirmed),
  );
  expect(events_left_behind).toBeGreaterThan(10);
  await Promise.all([box.json(["verify"]), box.json(["verify"], old)]);
});

test("a session is still woken after a restore, also from an export", async () => {
  const box = sandbox();
  const claude = await claudeStandIn(box, { cwd: box.repository("shop") });
  await claude.hook("SessionStart");
  await claude.mcp();
  writeFileSync(join(box.root, "log.jsonl"), (await box.cli(["export"])).stdout);
  await box.json(["restore", join(box.root, "log.jsonl")]);
  await box.json(["send", "shop", "Awake?", "--as", "director"]);
  await expect.poll(() => claude.received).toHaveLength(1);
});

test("restore changes nothing if it is given no sound backup, or is run by an agent", async () => {
  const { box, file } = await withBackup();
  const { head } = await box.json(["verify"]);
  const [torn, text] = [join(box.root, "torn.db"), join(box.root, "notes.txt")];
  copyFileSync(file, torn);
  truncateSync(torn, 6000);
  writeFileSync(text, "Not a log\n");
  for (const bad of [torn, text, box.root, box.store, "bob"])
    expect((await refusal(box.json(["restore", bad]))).code, bad).toBe("invalid_input");
  const claude = await claudeStandIn(box, { cwd: box.root });
  expect((await refusal(claude.shell("restore", file))).code).toBe("forbidden");
  expect((await box.json(["verify"])).head).toEqual(head);
  expect(existsSync(join(box.home, "set-aside"))).toBe(false);
});

test("doctor names a server whose store has been restored", async () => {
  const { box, file } = await withBackup();
  await serve(box);
  await box.json(["restore", file]);
  expect((await box.cli(["doctor"])).stdout).toContain("Its store has been replaced");
});
