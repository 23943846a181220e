import { expect, test } from "vitest";
import { thisProcess } from "../../src/machine/processes.js";
import * as OPERATIONS from "../../src/operations/catalog.js";
import { fakeClock, refusal, sandbox } from "../support/sandbox.js";
import { wakeEvents } from "../support/stand-ins.js";

/** bob's idle session, driven as its hooks and its waker would drive it. */
async function idleBob({ budget = 60 } = {}) {
  const [box, clock] = [sandbox(), fakeClock()];
  const bus = await box.bus({ agents: ["alice", "bob"], clock });
  const caller = { surface: "hook", fixedName: "bob", cwd: box.root, session: { harness: "pi", key: "s1" } };
  const call = (operation, input, activity) => bus.door.call(OPERATIONS[operation], input, { ...caller, activity });
  const hook = (moment, state, error) => call("checkIn", { moment, wakes: true, budget }, { state, error });
  const addWaker = () => call("ownSession", {}, { waker: { path: "plugin", process: thisProcess() } });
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
  const needs = async () =>
    (await director.overview()).needs.map(({ kind, text, subject }) => [kind, subject ? `${text}: ${subject}` : text]);
  return { box, bus, addWaker, needs, clock, caller, call, hook, lease, deliver, mail, director, toDirector };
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

test("all paths share one lease, and a rebuild wakes nobody again", async () => {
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

const OVERLOADED = { text: "Overloaded", is_passing: true };

test("no two notices or attempts have the same text", async () => {
  const { bus, clock, call, hook, lease, mail } = await idleBob();
  const notices = [];
  for (const outcome of ["delivered", "delivered", "failed", "delivered"]) {
    await bus.as("bob").inbox();
    await mail();
    clock.advance(5);
    const wake = await lease();
    await call("reportWake", { upto_seq: wake.upto_seq, outcome });
    await hook("aside", "idle");
    notices.push(wake.notice);
  }
  expect(new Set(notices).size).toBe(4);
});

test("an error that passes is retried with growing pauses, outside the budget, and reported once", async () => {
  const { clock, hook, deliver, mail, needs, toDirector, addWaker } = await idleBob({ budget: 1 });
  await addWaker();
  await mail();
  const pauses = [];
  for (let turn = 0; turn < 9; turn++) {
    let seconds = 0;
    for (; !(await deliver()); seconds += 10) clock.advance(10);
    pauses.push(seconds);
    await hook("boundary", "busy");
    await hook("aside", "failed", OVERLOADED);
    expect(await needs()).toContainEqual(["failed", "is to be tried again after an error: Overloaded"]);
  }
  expect(pauses).toEqual([0, 10, 20, 40, 80, 160, 320, 600, 600]);
  expect(await toDirector()).toEqual(["bob is failing"]);
});

test("any other error waits for a person or the next session, and whoever asked is told", async () => {
  const { bus, caller, clock, call, hook, deliver, needs, toDirector } = await idleBob();
  const alice = bus.as("alice");
  const { id } = await alice.request({ to: "bob", topic: "Which port?" });
  const failTurn = async () => {
    expect(await deliver()).toBe(true);
    await hook("boundary", "busy");
    await hook("aside", "failed", { text: "Not logged in, with key sk-123", is_passing: false });
  };
  await failTurn();
  clock.advance(600);
  expect([await deliver(), await toDirector()]).toEqual([false, ["bob is failing"]]);
  expect(await needs()).toEqual([["failed", "has stopped at an error: Not logged in, with key sk-123"]]);
  expect((await alice.inbox()).messages).toMatchObject([{ from: "system", subject: "bob is failing" }]);
  expect((await alice.wait({ request: id, timeout_s: 0 })).request.obstacle).toBe("failing");
  expect(JSON.stringify(await bus.log({ limit: 1000 }))).not.toContain("sk-123");

  for (const key of ["s2", "s3"]) {
    await call("leave", {});
    caller.session.key = key;
    await hook("start", "idle");
    await failTurn();
  }
});

test("a session that ends in a woken turn passes the wake on, and a turn that ended well does not", async () => {
  const { bus, caller, call, hook, deliver, mail } = await idleBob();
  const restart = async (key) => {
    await call("leave", {});
    caller.session.key = key;
    await hook("start", "idle");
  };
  await mail();
  await deliver();
  await hook("boundary", "busy");
  await restart("s2");
  expect(await deliver()).toBe(true);
  await hook("boundary", "busy");
  await hook("turn_end", "idle");
  await hook("aside", "failed", OVERLOADED);
  await restart("s3");
  await bus.replay();
  expect(await deliver()).toBe(false);
});

test("a send says what stands in the way of a wake", async () => {
  const { box, bus, addWaker, hook, deliver, mail, director } = await idleBob({ budget: 1 });
  await box.json(["config", "wake.budget", "1"]);
  const said = async (from) => {
    const [{ delivery, obstacle }] = (await mail({}, from)).recipients;
    return obstacle ? `${delivery}: ${obstacle}` : delivery;
  };
  expect(await said()).toBe("waiting: no_waker");
  await addWaker();
  expect(await said()).toBe("waking");
  for (const [state, obstacle] of Object.entries({
    busy: "working",
    asking: "at_prompt",
    interrupted: "interrupted",
    failed: "failing",
  })) {
    await hook("aside", state);
    expect(await said()).toBe(`waiting: ${obstacle}`);
  }
  await hook("aside", "idle");
  await director.pauseWaking({ paused: true });
  expect(await said()).toBe("waiting: paused");
  await director.pauseWaking({ paused: false });
  await deliver();
  await hook("aside", "idle");
  expect([await said(), await said("director")]).toEqual(["waiting: budget", "waking"]);
  await bus.as("bob").inbox();
  await director.setWaking({ agent: "bob", enabled: false });
  expect(await said()).toBe("waiting: disabled");
  expect((await mail({ to: "repo:." })).recipients[0]).not.toHaveProperty("obstacle");
});

test("a stored notice that starts no turn is reported", async () => {
  const { clock, deliver, mail, toDirector } = await idleBob();
  await mail();
  await deliver("stored");
  clock.advance(60);
  expect([await deliver(), await toDirector()]).toEqual([false, ["bob could not be woken"]]);
});

test("a turn whose end was never reported holds no wake back for good, and the director can overrule it", async () => {
  const { bus, clock, addWaker, hook, deliver, mail } = await idleBob();
  await addWaker();
  await mail();
  for (let minutes = 0; minutes < 30; minutes += 5, clock.advance(300)) {
    await hook("aside", "busy");
    expect(await deliver()).toBe(false);
  }
  clock.advance(301);
  expect(await deliver()).toBe(true);

  await hook("aside", "busy");
  await bus.wakeNow({ agent: "bob" });
  expect([await deliver(), await deliver()]).toEqual([true, false]);
});

test("what was spent, reserved or asked under a clock that was ahead does not wait for that time to come", async () => {
  const { bus, clock, hook, deliver, mail, needs } = await idleBob({ budget: 1 });
  clock.advance(30 * 86_400);
  await bus.as("alice").request({ to: "bob", topic: "From the future" });
  await bus.as("alice").reserve({ paths: ["a"] });
  await deliver();
  await hook("aside", "idle");
  await mail();
  expect(await deliver()).toBe(false);

  clock.advance(-30 * 86_400);
  expect(await deliver()).toBe(true);
  expect((await needs()).map(([kind]) => kind)).toContain("stale");
  clock.advance(3601);
  expect((await bus.as("bob").reserve({ paths: ["a"] })).reservations).toHaveLength(1);
});

test("a session that has given a name up during its call takes no wake of that agent's", async () => {
  const { bus, call, mail } = await idleBob();
  await mail({ to: "alice" }, "director");
  const [{ session }, { agent }] = [await call("ownSession", {}), await bus.as("alice").whoami()];
  const actor = { id: agent.id, kind: "agent", session: session.id };
  expect(await bus.door.runtime.apply(OPERATIONS.nextWake, { path: "plugin", budget: 60 }, { actor })).toEqual([]);
});
