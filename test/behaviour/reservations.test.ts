import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fakeClock, HANDOFF, refusal, sandbox } from "../support/sandbox.js";

async function withClock() {
  const clock = fakeClock();
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice", "bob"], clock });
  const ends = async () => (await bus.log({ type: "reservation.ended" })).events.map(({ data }) => data.reason);
  return { box, bus, clock, ends, alice: bus.as("alice"), bob: bus.as("bob") };
}

test("a lease renews while its holder is active, but not for a status line's look", async () => {
  const { bus, clock, alice, bob, ends } = await withClock();
  await alice.reserve({ paths: ["a"] });
  for (let minutes = 0; minutes < 180; minutes += 10) {
    clock.advance(600);
    await alice.inbox();
  }
  expect((await refusal(bob.reserve({ paths: ["a"] }))).code).toBe("reserved");
  expect((await bus.log({ type: "reservation.renewed" })).events).toHaveLength(6);
  for (let minutes = 0; minutes < 60; minutes += 10) {
    clock.advance(600);
    await alice.unread();
  }
  expect(await ends()).toEqual(["expired"]);
});

test("a lapse is final, whatever the holder or the clock does afterwards", async () => {
  const { clock, alice, ends } = await withClock();
  await alice.reserve({ paths: ["a"], ttl_s: 60 });
  clock.advance(60);
  expect((await alice.inbox()).messages[0].body).toContain("You no longer hold a");
  clock.advance(-600);
  expect([(await alice.listReservations()).reservations, await ends()]).toEqual([[], ["expired"]]);
});

test("asking again keeps the id and the reason, and a retry key gives the first outcome", async () => {
  const { alice } = await withClock();
  const first = await alice.reserve({ paths: ["a"], reason: "Why", retry_key: "k" });
  expect((await alice.reserve({ paths: ["a"], ttl_s: 5 })).reservations[0].id).toBe(first.reservations[0].id);
  expect((await alice.listReservations()).reservations).toMatchObject([{ reason: "Why" }]);
  expect(await alice.reserve({ paths: ["a"], reason: "Why", retry_key: "k" })).toEqual({ ...first, duplicate: true });
});

test("a place in the queue lapses after a day, and its agent is told", async () => {
  const { clock, alice, bob } = await withClock();
  await alice.reserve({ paths: ["a"], ttl_s: 3 * 86_400 });
  await bob.reserve({ paths: ["a"], queue: true });
  clock.advance(86_400);
  expect((await bob.inbox()).messages[0].body).toContain("no longer in the queue for a");
});

test("the director releases anyone's lease; the holder is told and the queue moves", async () => {
  const { box, bus, alice, bob, ends } = await withClock();
  await alice.reserve({ paths: ["a", "b"] });
  await bob.reserve({ paths: ["a"], queue: true });
  expect((await refusal(bob.release({ of: "alice" }))).code).toBe("forbidden");
  await bus.as("director", { cwd: box.root }).release({ paths: ["a"] });
  await bus.as("director").release({ of: "alice" });
  expect(await ends()).toEqual(["revoked", "revoked"]);
  expect((await alice.inbox()).messages[0].body).toContain("the director released it");
  expect((await bob.listReservations()).reservations).toMatchObject([{ holder: "bob", path: "a" }]);
});

test("a killed holder's leases stop blocking, and what it handed off can still be taken over", async () => {
  const box = sandbox();
  const cwd = box.folder("shop");
  const bus = await box.bus({ agents: ["bob", "carol"], cwd });
  const [bob, carol] = [bus.as("bob"), bus.as("carol")];
  const alice = await box.mcp({ cwd, env: { POSTBOOK_AGENT: "alice" } });
  await alice.call("reserve", { paths: ["a", "b", "c"] });
  const { id } = await alice.call("handoff", { to: "carol", ...HANDOFF, reservations: ["c"] });
  await carol.reserve({ paths: ["q"] });
  await alice.call("reserve", { paths: ["q"], queue: true });
  await bob.reserve({ paths: ["a"], queue: true });

  const told = bob.wait({ timeout_s: 60 });
  process.kill(alice.pid, "SIGKILL");
  expect((await told).messages[0].subject).toBe("Reservation granted");
  await bob.reserve({ paths: ["b"] });
  expect(await bob.listReservations({ paths: ["c", "q"] })).toMatchObject({
    reservations: [{ abandoned: true }, { holder: "carol" }],
    queue: [],
  });
  expect((await carol.ack({ ids: [id] })).work[0].reservations).toEqual(["c"]);
  const { events } = await bus.log({ type: "reservation.ended" });
  expect(events.map(({ summary }) => summary)).toEqual(["alice's a: holder_died", "alice's b: holder_died"]);
});

test("a link, and a worktree inside the checkout, give a file no second name", async () => {
  const box = sandbox();
  const cwd = box.repository("shop");
  const bus = await box.bus({ agents: ["alice", "bob"], cwd });
  writeFileSync(join(cwd, "AGENTS.md"), "");
  symlinkSync("AGENTS.md", join(cwd, "CLAUDE.md"));
  box.git(cwd, "worktree", "add", "--quiet", "trees/side");
  await bus.as("alice").reserve({ paths: [join(cwd, "trees/side/src/a.ts")] });
  await bus.as("alice").reserve({ paths: ["CLAUDE.md"] });
  expect((await bus.as("bob").listReservations()).reservations).toMatchObject([
    { path: "AGENTS.md" },
    { path: "src/a.ts", worktree: join(cwd, "trees/side") },
  ]);
});

test("a link to what does not exist yet stands for that, and a loop for itself", async () => {
  const box = sandbox();
  const cwd = box.repository("shop");
  const bus = await box.bus({ agents: ["alice", "bob"], cwd });
  box.folder("shop/src/deep");
  const links = {
    dang: "src/new.ts",
    chain: "dang",
    folder: join(cwd, "docs"),
    deep: "src/deep",
    up: "deep/../new.ts",
  };
  for (const [name, target] of Object.entries({ ...links, ping: "pong", pong: "ping", out: "../outside" }))
    symlinkSync(target, join(cwd, name));
  await bus.as("alice").reserve({ paths: ["src/new.ts", "docs/a.md"] });
  for (const path of ["dang", "chain", "up", "folder", "folder/a.md", "folder/*.md"])
    expect((await refusal(bus.as("bob").reserve({ paths: [path] }))).code, path).toBe("reserved");
  const paths = ["ping", "pong/a", "out"];
  expect((await bus.as("bob").reserve({ paths })).reservations.map(({ path }) => path)).toEqual(paths);
});

test("an empty path releases nothing, and does not stand in the way of the others", async () => {
  const { alice } = await withClock();
  await alice.reserve({ paths: ["a", "b"] });
  expect((await refusal(alice.release({ paths: [""] }))).hint).toContain("leave it out");
  expect((await alice.release({ paths: ["", "a"] })).released).toMatchObject([{ path: "a" }]);
  expect((await alice.listReservations({ paths: [""] })).reservations).toMatchObject([{ path: "b" }]);
});

test("an empty key stops no watch", async () => {
  const { alice } = await withClock();
  await alice.boardWatch({ keys: ["plan", ""] });
  expect((await refusal(alice.boardWatch({ keys: [""], stop: true }))).hint).toContain("leave it out");
  expect((await alice.boardWatch({ keys: [""] })).watching).toEqual(["plan"]);
});

test("a holder may ask again for a file within what it holds, whoever has queued for it", async () => {
  const { alice, bob } = await withClock();
  await alice.reserve({ paths: ["src"] });
  await bob.reserve({ paths: ["src/a.ts"], queue: true });
  expect((await alice.reserve({ paths: ["src/a.ts"] })).reservations).toHaveLength(1);
});

test("a session that takes its real name takes its reservations along", async () => {
  const { box } = await withClock();
  const { call } = await box.mcp({ cwd: box.folder("shop") });
  await call("reserve", { paths: ["lib"] });
  await call("whoami", { name: "bob" });
  expect((await call("list_reservations")).reservations).toMatchObject([{ holder: "bob" }]);
});
