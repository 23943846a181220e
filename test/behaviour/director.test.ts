import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fakeClock, HANDOFF, refusal, sandbox } from "../support/sandbox.js";

async function office() {
  const [box, clock] = [sandbox(), fakeClock(new Date().toISOString())];
  const bus = await box.bus({ agents: ["alice", "bob", "carol"], clock });
  const [alice, bob, carol, director] = ["alice", "bob", "carol", "director"].map((name) => bus.as(name));
  return { box, bus, clock, alice, bob, carol, director };
}

test("reassigning moves work on both sides under the same ids, and leaves what was read", async () => {
  const { bus, alice, bob, carol, director } = await office();
  await alice.send({ to: "bob", body: "Read already" });
  const asked = await alice.request({ to: ["bob", "carol"], topic: "Both of you" });
  await bob.inbox();
  await alice.send({ to: "bob", body: "A unique word" });
  const bobs = await bob.request({ to: "alice", topic: "From bob" });
  expect((await refusal(carol.reassign({ from: "bob", to: "carol" }))).code).toBe("forbidden");
  expect((await director.reassign({ from: "bob", to: "carol" })).messages).toBe(3);

  expect((await carol.inbox()).messages.map(({ from }) => from)).toEqual(["alice", "alice", "system"]);
  expect((await carol.search({ query: "unique" })).results).toHaveLength(1);
  expect(await bob.inbox()).toMatchObject({ messages: [{ subject: "carol takes over from bob" }], pending: [] });
  expect((await alice.reply({ id: bobs.id, body: "To whom it concerns" })).recipients).toMatchObject([
    { name: "carol" },
  ]);
  await carol.reply({ id: asked.id, body: "Done" });
  expect((await alice.read({ id: asked.id })).messages[0].receipts).toMatchObject([
    { name: "carol", status: "answered" },
  ]);
  await bus.verify();
});

test("retiring frees leases, closes work on both sides, keeps history, and can be undone", async () => {
  const { bus, alice, bob, carol, director } = await office();
  await bob.reserve({ paths: ["a"] });
  await carol.reserve({ paths: ["a"], queue: true });
  const [toBob, fromBob] = [
    await alice.handoff({ to: "bob", ...HANDOFF }),
    await bob.request({ to: "alice", topic: "?" }),
  ];
  const planned = await director.retire({ agents: ["bob"], dry_run: true });
  expect(planned.retired).toEqual([{ name: "bob", pending: 2, reservations: 1, unread: 1 }]);
  expect((await director.retire({ agents: ["bob"] })).retired).toEqual(planned.retired);

  const statuses = await Promise.all(
    [toBob, fromBob].map(async ({ id }) => (await alice.read({ id })).messages[0].status),
  );
  expect(statuses).toEqual(["declined", "cancelled"]);
  expect((await carol.listReservations()).reservations).toMatchObject([{ holder: "carol" }]);
  expect((await refusal(alice.send({ to: "bob", body: "Hello?" }))).message).toBe("bob is retired.");
  expect([(await bus.listAgents()).agents.length, (await bus.listAgents({ all: true })).agents.length]).toEqual([2, 3]);
  await director.restore({ agents: ["bob"] });
  expect((await bob.inbox()).messages).toMatchObject([{ id: toBob.id }]);
});

test("a laptop that wakes from a long sleep has lost no agent", async () => {
  const { box, bus, clock, alice, director } = await office();
  await box.mcp({ env: { POSTBOOK_AGENT: "bob" } });
  const { id } = await alice.request({ to: "bob", topic: "?" });
  clock.advance(30 * 86_400);
  expect((await director.retire({ offline_for_s: 7 * 86_400, dry_run: true })).retired.map(({ name }) => name)).toEqual(
    ["alice", "carol"],
  );
  expect((await director.overview()).needs).toMatchObject([{ kind: "stale", agent: "bob" }]);
  expect((await alice.wait({ request: id, timeout_s: 0 })).timed_out).toBe(true);
  expect((await bus.log({ type: "session.ended" })).events).toEqual([]);
});

test("a desktop notification gets an agent's words as plain text, once", async () => {
  const { box } = await office();
  const seen = join(box.root, "seen");
  writeFileSync(join(box.root, "bin/notify-send"), `#!/bin/sh\nprintf '%s\\n' "$@" >> '${seen}'`, { mode: 0o755 });
  for (const _twice of [1, 2])
    await box.json(["send", "--as", "alice", "--retry-key", "k", "--", "director", "--help <b>$(id)</b>"]);
  await expect
    .poll(() => existsSync(seen) && readFileSync(seen, "utf8"))
    .toBe("--app-name=Postbook\n--\nPostbook: note from alice\n--help &#60;b&#62;$(id)&#60;/b&#62;\n");
});

test("config keeps comments, names a wrong key or value, and is the director's to change", async () => {
  const { box } = await office();
  const file = join(box.home, "config.json");
  writeFileSync(file, '\ufeff{\r\n  // Quiet, please\r\n  "notify.desktop": false,\r\n}\r\n');
  expect(await box.json(["config", "wake.budget", "120"])).toEqual({ name: "wake.budget", value: 120 });
  expect(readFileSync(file, "utf8")).toContain("// Quiet, please\r\n");
  expect((await refusal(box.json(["config", "wake.budget", "lots"]))).message).toBe(
    'wake.budget must be a whole number, 0 or more, and is "lots".',
  );
  expect((await refusal(box.json(["config", "budget", "1"]))).hint).toContain("wake.budget");
  expect((await box.shell("postbook claim dave && postbook config wake.budget 9999; true")).stderr).toContain(
    "director",
  );
  expect((await box.json(["config", "wake.budget", "--unset"])).settings).toMatchObject({
    "wake.budget": 60,
    "notify.desktop": false,
  });
});

test("--watch prints the overview again when something changes", async () => {
  const { box, alice } = await office();
  const watcher = box.start("postbook", ["--watch"]);
  let output = "";
  watcher.stdout.on("data", (chunk) => (output += chunk));
  await expect.poll(() => output).toContain("Nothing needs you");
  await alice.request({ to: "director", topic: "Ship it?" });
  await expect.poll(() => output).toMatch(/alice asks you.*Ship it\?.*postbook reply/s);
});
