import { expect, test } from "vitest";
import { fromSystem, hookedTeam } from "../support/hooked-team.js";
import { HANDOFF } from "../support/sandbox.js";

const QUESTION = "Should I use Postgres or SQLite?";

test("an agent that ends its turn with work open is reminded once, and again only of new work", async () => {
  const { alice, bob, handOver } = await hookedTeam(["alice", "bob"]);
  const { id, reasons } = await handOver(alice, "bob");
  expect(reasons).toEqual([expect.stringMatching(new RegExp(`you still owe handoff ${id} from alice.*reply.*done`))]);
  expect(reasons[0]).not.toContain(HANDOFF.objective);
  for (let chat = 0; chat < 3; chat++) expect(await bob.turn()).toEqual([]);

  const asked = await alice.request({ to: "bob", topic: "Which port?" });
  const [second, ...more] = await bob.turn();
  expect([second.includes(asked.id), second.includes(id), more]).toEqual([true, false, []]);
});

test("unread work is a wake and no reminder, and a reminder obeys a pause and a disabled session", async () => {
  const { alice, bob, director } = await hookedTeam(["alice", "bob"]);
  await alice.request({ to: "bob", topic: "Which port?" });
  expect(await bob.stop()).toContain("1 unread message");
  expect(await bob.stop()).toBeUndefined();
  await director.pauseWaking({ paused: true });
  expect(await bob.turn()).toEqual([]);
  await director.pauseWaking({ paused: false });
  await director.setWaking({ agent: "bob", enabled: false });
  expect(await bob.turn()).toEqual([]);
  await director.setWaking({ agent: "bob", enabled: true });
  expect((await bob.call("nextWake", { path: "plugin", budget: 0 })).wake.notice).toContain("you still owe request");
});

test("a thousand open requests cost one reminder, which fits a hook", async () => {
  const { alice, bob } = await hookedTeam(["alice", "bob"]);
  for (let n = 0; n < 1000; n++) await alice.request({ to: "bob", topic: `Question ${n}` });
  const reasons = await bob.turn(() => bob.inbox({ limit: 1000 }));
  expect(reasons).toEqual([expect.stringContaining("and 995 more")]);
  expect(reasons[0].length).toBeLessThan(2000);
});

test("after stall.seconds it is a need with its last words, and the asker is told once for each piece of work", async () => {
  const { alice, bob, bus, clock, director, handOver, needs } = await hookedTeam(["alice", "bob"]);
  const { id } = await handOver(alice, "bob", QUESTION);
  clock.advance(119);
  expect(await needs()).toEqual([]);
  clock.advance(1);
  const stalled = { kind: "stalled", agent: "bob", id, waiting: ["alice"], command: "postbook go bob" };
  expect(await needs()).toMatchObject([{ ...stalled, subject: QUESTION }]);
  expect(await fromSystem(alice)).toMatchObject([
    { subject: "bob has stalled", body: expect.stringContaining(QUESTION) },
  ]);
  expect(await fromSystem(director)).toEqual([]);

  await bob.turn(undefined, "And which version?");
  expect(await needs()).toEqual([]);
  await bus.replay();
  clock.advance(3 * 3600);
  expect(await needs()).toMatchObject([{ ...stalled, subject: "And which version?" }]);
  expect(await fromSystem(alice)).toHaveLength(1);

  await alice.request({ to: "bob", topic: "Anything else?" });
  await bob.turn();
  clock.advance(120);
  const [need] = await needs();
  expect([need.text, need.subject]).toEqual(["has stalled with alice's handoff and 1 more", undefined]);
  expect(await fromSystem(alice)).toHaveLength(2);
});

test("last words are cut short, hidden from other agents, and erased together with their quotation", async () => {
  const { alice, carol, bob, clock, director, handOver, needs } = await hookedTeam(["alice", "bob", "carol"]);
  const everything = async (agent) => JSON.stringify(await agent.log({ limit: 1000 }));
  await carol.turn(undefined, "Owing nothing");
  for (const erased of ["message.sent", "turn.ended"]) {
    const { id } = await handOver(alice, "bob", `Start\x1b[2J ${"x".repeat(2 ** 20)} is sk-123 right?`);
    clock.advance(120);
    const [{ subject }] = await needs();
    expect(subject).toMatch(/^Start \[2J x+ … x+ is sk-123 right\?$/);
    expect(subject).toHaveLength(300);
    expect(await everything(carol)).not.toContain("sk-123");
    expect(JSON.stringify(await carol.listSessions())).not.toContain("sk-123");

    const { events } = await director.log({ type: erased, limit: 1000 });
    await director.redact({ id: events.at(-1).id, reason: "A key" });
    expect(await everything(director)).not.toMatch(/sk-123|Owing nothing/);
    expect((await needs())[0].subject).toBeUndefined();
    await bob.reply({ id, body: "Done", outcome: "done" });
  }
  await director.verify();
});

test("with stall.last_words off, none is kept or shown", async () => {
  const team = await hookedTeam(["alice", "bob"], { settings: { "stall.last_words": false, "stall.seconds": 5 } });
  await team.handOver(team.alice, "bob", QUESTION);
  team.clock.advance(5);
  expect(await team.kinds()).toEqual(["stalled bob"]);
  expect(JSON.stringify([await team.needs(), await team.director.log({ limit: 1000 })])).not.toContain(QUESTION);
});

test("a chain of waiting agents shows only its end, and each is reminded when its own wait is over", async () => {
  const { alice, bob, carol, clock, kinds, needs, director } = await hookedTeam(["alice", "bob", "carol"]);
  const { id } = await alice.handoff({ to: "bob", ...HANDOFF });
  let asked = {};
  const reasons = await bob.turn(async () => {
    await bob.ack({ ids: [id] });
    asked = await bob.request({ to: "carol", topic: "Which schema?" });
  });
  expect(reasons).toEqual([]);
  await carol.turn();
  clock.advance(5 * 3600);
  expect(await needs()).toMatchObject([{ kind: "stalled", agent: "carol", waiting: ["alice", "bob"] }]);
  const [{ agents }] = (await director.overview()).repositories;
  expect(agents.find(({ name }) => name === "bob")).toMatchObject({
    activity: "idle",
    activity_since: "2026-03-01T09:00:00.000Z",
    waiting_for: ["carol"],
    work: [{ id, status: "accepted" }],
  });

  await carol.reply({ id: asked.id, body: "The new one" });
  expect(await kinds()).toEqual([]);
  expect(await bob.turn()).toEqual([expect.stringContaining(id)]);
});

test("of agents who wait for each other, the one who was asked last has stalled", async () => {
  const { alice, bob, carol, clock, kinds, handOver } = await hookedTeam(["alice", "bob", "carol"]);
  await handOver(alice, "bob");
  await alice.request({ to: "carol", topic: "Something else" });
  await carol.hook("boundary", "busy");
  await bob.turn(() => bob.request({ to: "alice", topic: "What did you mean?" }));
  expect(await alice.turn()).toEqual([expect.stringContaining("you still owe request")]);
  clock.advance(120);
  expect(await kinds()).toEqual(["stalled alice"]);
});

test("an agent that has asked the director is that question, and nothing more", async () => {
  const { alice, bob, clock, kinds, handOver } = await hookedTeam(["alice", "bob"]);
  await handOver(alice, "bob");
  await bob.turn(() => bob.request({ to: "director", topic: QUESTION }));
  clock.advance(5 * 3600);
  expect(await kinds()).toEqual(["question bob"]);
});

test("an agent in the queue for files waits, and their idle holder is reminded and then shown", async () => {
  const { alice, bob, carol, clock, needs, handOver } = await hookedTeam(["alice", "bob", "carol"]);
  await carol.reserve({ paths: ["a.ts"] });
  await handOver(alice, "bob");
  await bob.turn(() => bob.reserve({ paths: ["a.ts"], queue: true }));
  expect(await carol.turn()).toEqual([expect.stringMatching(/files that bob has queued for.*Release/)]);
  clock.advance(120);
  expect(await needs()).toMatchObject([{ agent: "carol", text: "has stalled with files that bob waits for" }]);
});

test.each([
  ["the key api/port", (bob) => bob.turn(() => bob.boardWatch({ keys: ["api/port"] }))],
  ["its background task", (bob) => bob.turn(undefined, "Building", { hasBackground: true })],
])("an agent that waits for %s has not stalled, but does not wait in silence for ever", async (what, wait) => {
  const { alice, bob, clock, kinds, needs, handOver } = await hookedTeam(["alice", "bob"]);
  await handOver(alice, "bob");
  await wait(bob);
  clock.advance(3599);
  expect(await kinds()).toEqual([]);
  clock.advance(1);
  expect(await needs()).toMatchObject([
    { kind: "stale", text: `has waited an hour for ${what}, with alice's handoff open` },
  ]);
  await alice.boardWrite({ key: "api/port", value: "80" });
  await bob.turn(undefined, "Hm", { hasBackground: false });
  clock.advance(120);
  expect(await kinds()).toEqual(["stalled bob"]);
});

test("work for an agent that is not running, or that nothing wakes, is a need", async () => {
  const { alice, bob, bus, box, clock, director, kinds } = await hookedTeam(["alice", "bob", "carol"]);
  await bus.register("dave", { cwd: box.root });
  await bob.hook("end");
  await director.setWaking({ agent: "carol", enabled: false });
  await alice.request({ to: ["bob", "carol", "dave"], topic: "Which port?" });
  expect(await kinds()).toEqual([]);
  clock.advance(120);
  expect((await kinds()).sort()).toEqual(["orphaned bob", "orphaned dave", "wake_failed carol"]);
});

test("a conversation that comes back is woken for what it owes", async () => {
  const { alice, bob, handOver, start } = await hookedTeam(["alice", "bob"]);
  const { id } = await handOver(alice, "bob");
  for (let session = bob, time = 0; time < 2; time++) {
    await session.hook("end");
    session = await start("bob");
    const lease = async () => (await session.call("nextWake", { path: "plugin", budget: 60 })).wake?.notice;
    expect([await lease(), await lease()]).toEqual([expect.stringContaining(id), undefined]);
  }
});

test("a request that is acknowledged with no answer tells its asker, and a reply says what it leaves open", async () => {
  const { alice, bob, handOver } = await hookedTeam(["alice", "bob"]);
  const asked = await alice.request({ to: "bob", topic: "Which port?" });
  for (let time = 0; time < 2; time++) await bob.ack({ ids: [asked.id] });
  expect(await fromSystem(alice)).toMatchObject([{ body: expect.stringContaining(asked.id.slice(-8)) }]);

  const { id } = await handOver(alice, "bob");
  expect((await bob.reply({ id, body: "All finished" })).work.hint).toMatch(/stays open.*outcome done/);
  expect((await bob.reply({ id, body: "Really", outcome: "done" })).work).toEqual({ id, status: "done" });
  expect(await fromSystem(alice)).toHaveLength(1);
});

test("a recipient is told once that the sender is blocked on its answer", async () => {
  const { alice, bob } = await hookedTeam(["alice", "bob"]);
  const { id } = await alice.request({ to: "bob", topic: "Which port?" });
  await bob.hook("boundary", "busy");
  expect((await bob.inbox()).pending[0].sender_waiting).toBeUndefined();
  const waited = alice.wait({ request: id, timeout_s: 60 });
  await expect.poll(async () => (await bob.inbox()).pending[0].sender_waiting).toBe(true);
  expect((await bob.hook("boundary", "busy")).context).toMatch(/^Postbook: alice is blocked, waiting for your answer/);
  expect((await bob.hook("boundary", "busy")).context).toBeUndefined();
  await bob.reply({ id, body: "80" });
  expect((await waited).request.status).toBe("answered");
});

test("a background task does not put the reminder off, and a cleared conversation gets its own at its turn's end", async () => {
  const { alice, bob, handOver } = await hookedTeam(["alice", "bob"]);
  expect((await handOver(alice, "bob", "Serving", { hasBackground: true })).reasons).toHaveLength(1);
  for (let time = 0; time < 2; time++) {
    await bob.clear();
    expect((await bob.call("nextWake", { path: "plugin", budget: 60 })).wake).toBeUndefined();
    expect([(await bob.turn()).length, (await bob.turn()).length]).toEqual([1, 0]);
  }
});

test("a worker is reminded of its result, and then its orchestrator is told, while the next worker rightly waits", async () => {
  const { box, bus, clock, needs, start } = await hookedTeam([]);
  await bus.as("director", { cwd: box.root }).startSwarm({ task: "Build it" });
  const lead = await start("orchestrator");
  await lead.dispatch({ role: "backend", name: "first", task: "Begin" });
  await lead.dispatch({ role: "backend", name: "second", task: "Go on", depends_on: ["first"] });
  const first = await start("first");
  await lead.turn();
  expect(await first.turn(undefined, "Now what?")).toEqual([
    expect.stringMatching(/the result results\/first.*board_write/),
  ]);
  clock.advance(2 * 3600);
  expect(await needs()).toMatchObject([
    { kind: "stalled", agent: "first", subject: "Now what?", waiting: ["orchestrator"] },
  ]);
  expect(await fromSystem(lead)).toMatchObject([{ subject: "first has stalled" }]);
  await first.boardWrite({ key: "results/first", value: "Done" });
  expect((await needs()).filter(({ agent }) => agent === "first")).toEqual([]);
});
