import { expect, test } from "vitest";
import * as OPERATIONS from "../../src/operations/catalog.js";
import { fakeClock, refusal, sandbox } from "../support/sandbox.js";
import { wakeEvents } from "../support/stand-ins.js";

/** bob's idle session, driven as its hooks and its waker would drive it. */
async function idleBob({ budget = 60 } = {}) {
  const [box, clock] = [sandbox(), fakeClock()];
  const bus = await box.bus({ agents: ["alice", "bob"], clock });
  const caller = { surface: "hook", fixedName: "bob", cwd: box.root, session: { harness: "pi", key: "s1" } };
  const call = (operation, input, state) =>
    bus.dispatcher.call(OPERATIONS[operation], input, { ...caller, activity: { state } });
  const hook = (moment, state) => call("checkIn", { moment, wakes: true, budget }, state);
  const lease = async () => (await call("nextWake", { path: "plugin", budget })).wake;
  const deliver = async (outcome = "delivered") => {
    const wake = await lease();
    if (wake) await call("reportWake", { upto_seq: wake.upto_seq, outcome, cause: "no answer" });
    return wake !== undefined;
  };
  await hook("start", "idle");
  const director = bus.as("director");
  const toDirector = async () => (await director.inbox()).messages.map(({ subject }) => subject);
  const mail = (input, from = "alice") => bus.as(from).send({ to: "bob", body: "Hello", ...input });
  return { bus, clock, caller, call, hook, lease, deliver, mail, director, toDirector };
}

test("direct, urgent and the director's mail, a watched key and a grant are due a wake, and nothing else is", async () => {
  const { bus, clock, hook, deliver, mail } = await idleBob();
  const [alice, bob] = [bus.as("alice"), bus.as("bob")];
  const wakes = async (cause) => {
    await cause();
    const isWoken = await deliver();
    await hook("aside", "idle");
    return isWoken;
  };
  await bob.boardWatch({ keys: ["plan"] });
  await alice.reserve({ paths: ["a"], ttl_s: 9000 });
  await bob.reserve({ paths: ["a"], queue: true });
  const due = [
    () => mail(),
    () => mail({ to: "repo:.", priority: 1 }),
    () => mail({ to: "all", global: true }, "director"),
    () => alice.boardWrite({ key: "plan", value: "1" }),
    () => alice.release(),
  ];
  const notDue = [
    () => mail({ to: "repo:." }),
    async () => alice.ack({ ids: [(await bob.send({ to: "alice", body: "Hi" })).id] }),
    () => alice.setStatus({ status: "working" }),
    async () => clock.advance(3600) ?? bob.unread(),
    async () => (await mail()) && bob.inbox(),
  ];
  for (const cause of due) expect(await wakes(cause), String(cause)).toBe(true);
  for (const cause of notDue) expect(await wakes(cause), String(cause)).toBe(false);
});

test("all paths share one claim, and a rebuild wakes nobody again", async () => {
  const { bus, hook, lease, deliver, mail } = await idleBob();
  await mail();
  expect(await deliver()).toBe(true);
  await mail();
  expect(await lease()).toBeUndefined();
  await hook("aside", "busy");
  expect(await lease()).toBeUndefined();
  await hook("aside", "idle");
  expect(await deliver()).toBe(true);
  expect((await hook("turn_end", "idle")).wake).toBeUndefined();
  await bus.replay();
  expect(await lease()).toBeUndefined();
});

test("a lease that is never delivered comes back, and a stored notice is never sent again", async () => {
  const { clock, lease, deliver, mail } = await idleBob();
  await mail();
  await lease();
  clock.advance(19);
  expect(await deliver()).toBe(false);
  clock.advance(1);
  await lease();
  clock.advance(2);
  expect(await deliver("stored")).toBe(true);
  clock.advance(86_400);
  expect([await deliver(), await deliver()]).toEqual([false, false]);
});

test("a failed delivery is retried three times and then reported, and the next hook still mentions the mail", async () => {
  const { bus, clock, hook, deliver, mail, toDirector } = await idleBob();
  await mail();
  let attempts = 0;
  for (let second = 0; second < 60; second++, clock.advance(1)) if (await deliver("failed")) attempts++;
  expect([attempts, await toDirector()]).toEqual([4, ["bob could not be woken"]]);
  expect((await bus.listSessions()).sessions[0].failure).toBe("no answer");
  expect((await hook("boundary", "busy")).context).toContain("1 unread");
});

test("the budget defers wakes and tells the director once, whose own mail still wakes", async () => {
  const { clock, hook, deliver, mail, toDirector } = await idleBob({ budget: 3 });
  const round = async (from) => {
    await mail({}, from);
    const isWoken = await deliver();
    await hook("aside", "idle");
    clock.advance(60);
    return isWoken;
  };
  const rounds = [];
  for (const from of ["alice", "alice", "alice", "alice", "alice", "director", "alice"]) rounds.push(await round(from));
  expect(rounds).toEqual([true, true, true, false, false, true, false]);
  expect(await toDirector()).toEqual(["bob has spent its wake budget"]);
  clock.advance(3600);
  expect(await deliver()).toBe(true);
});

test("a pause, an Esc and the director's switch each defer a wake, once and without dropping it", async () => {
  const { bus, hook, deliver, mail, director } = await idleBob();
  await mail();
  const isHeld = async () => !(await deliver()) && !(await deliver());
  await director.pauseWaking({ paused: true });
  expect([await isHeld(), (await hook("turn_end", "idle")).wake]).toEqual([true, undefined]);
  await director.pauseWaking({ paused: false });
  await director.setWaking({ agent: "bob", enabled: false, reason: "Pairing" });
  expect(await isHeld()).toBe(true);
  expect((await refusal(bus.as("bob").setWaking({ agent: "bob", enabled: true }))).code).toBe("forbidden");
  await director.setWaking({ agent: "bob", enabled: true });
  await hook("aside", "interrupted");
  expect(await isHeld()).toBe(true);
  await hook("aside", "idle");
  expect(await deliver()).toBe(true);
  expect((await wakeEvents(bus)).join(" ")).toBe(
    "paused deferred resumed participation_set deferred participation_set deferred leased delivered",
  );
});

test("a new session gets the wake that an ended one never confirmed", async () => {
  const { caller, call, hook, deliver, mail } = await idleBob();
  await mail();
  await deliver("stored");
  await call("leave", {});
  caller.session.key = "s2";
  await hook("aside", "idle");
  expect(await deliver()).toBe(true);
});
