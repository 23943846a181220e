import { expect, test } from "vitest";
import * as OPERATIONS from "../../src/operations/catalog.js";
import { fakeClock, HANDOFF, refusal, sandbox } from "../support/sandbox.js";

async function morning() {
  const [box, clock] = [sandbox(), fakeClock("2026-03-01T14:00:00Z")];
  const bus = await box.bus({ agents: ["alice", "bob"], clock });
  return { box, bus, clock, alice: bus.as("alice"), bob: bus.as("bob") };
}

test("a query at any position or time gives what it gave then, and changes nothing", async () => {
  const { box, bus, clock, alice, bob } = await morning();
  const views = (at) =>
    Promise.all([
      bob.inbox({ peek: true, at }),
      bob.listReservations({ at }),
      bob.boardRead({ at }),
      bob.search({ query: "plan", at }),
      bob.log({ at }),
    ]);
  const steps = [
    () => alice.request({ to: "bob", topic: "What is the plan?" }),
    () => alice.reserve({ paths: ["src"], ttl_s: 100 }),
    () => alice.boardWrite({ key: "plan", value: "One" }),
    () => bob.inbox(),
    () => alice.boardWrite({ key: "plan", value: "Two" }),
    () => alice.send({ to: "bob", body: "Unread still" }),
  ];
  const then = [];
  for (const step of steps) {
    clock.advance(60);
    await step();
    then.push({ views: await views(), at: (await bus.log()).position, time: new Date(clock()).toISOString() });
  }
  clock.advance(86_400);
  const { head } = await bus.verify();
  for (const moment of [...then, ...then.toReversed()]) {
    expect(await views(moment.at)).toEqual(moment.views);
    expect(await views(moment.time)).toEqual(moment.views);
  }
  const asked = await box.json(["inbox", "--as", "bob", "--at", "2026-03-01T14:02Z"]);
  expect([asked.messages.length, (await bus.verify()).head]).toEqual([1, head]);
  expect([await refusal(bob.inbox({ at: 9999 })), await refusal(bob.inbox({ at: "2020-01-01T00:00Z" }))]).toMatchObject(
    [
      { code: "not_found", message: expect.stringContaining(`positions are 1 to ${head.seq}`) },
      { code: "not_found", message: expect.stringContaining("before the log began") },
    ],
  );
  expect((await refusal(box.json(["send", "bob", "Hi", "--as", "alice", "--at", "3"]))).message).toContain(
    "in the past",
  );
});

test("inspect tells who sent, was woken, read and acknowledged, and what became of a reservation", async () => {
  const { box, bus, clock, alice, bob } = await morning();
  const [lease] = (await alice.reserve({ paths: ["src"], ttl_s: 100 })).reservations;
  const { id } = await alice.handoff({ to: "bob", ...HANDOFF, reservations: ["src"] });
  const caller = { surface: "hook", fixedName: "bob", cwd: box.root, session: { harness: "pi", key: "s" } };
  const { wake } = await bus.door.call(OPERATIONS.checkIn, { moment: "turn_end", budget: 9 }, caller);
  await bus.door.call(OPERATIONS.reportWake, { upto_seq: wake.upto_seq, outcome: "delivered" }, caller);
  await bus.door.call(OPERATIONS.inbox, {}, caller);
  await bob.ack({ ids: [id] });
  const reply = await bob.reply({ id, body: "On it" });
  await alice.inbox();
  clock.advance(100);
  await alice.unread();

  const story = async (input) =>
    (await bus.inspect(input)).history.map(({ actor_name, type }) => `${actor_name} ${type}`);
  const whole = [
    "bob wake.leased",
    "bob wake.delivered",
    "bob wake.confirmed",
    "bob message.read",
    "bob message.acknowledged",
    "bob work.advanced",
    "bob reservation.moved",
    "bob message.sent",
    "alice message.read",
  ];
  expect([await story({ id }), await story({ id: reply.id, thread: true })]).toEqual([whole, whole]);
  expect(await story({ id: lease.id.slice(-8) })).toEqual(["bob reservation.moved", "system reservation.ended"]);
  expect(await story({ id: "bob" })).toEqual(
    expect.arrayContaining(["alice message.sent", "system session.started", "bob message.read"]),
  );
});

test("a time leads to the same moment although one event is stamped a day early", async () => {
  const clock = fakeClock();
  const bus = await sandbox().bus({ agents: ["alice", "bob"], clock });
  for (const seconds of [60, 60, 60, 60, -86_400, 86_460, 60]) {
    clock.advance(seconds);
    await bus.as("alice").send({ to: "bob", body: "Tick" });
  }
  expect(await bus.as("bob").unread({ at: "2026-03-01T09:02:30Z" })).toEqual({ unread: 2 });
});

test("moments far apart, in any order, are as they were, whichever tables each query comes to first", async () => {
  const { bus, alice, bob } = await morning();
  const queries = [
    (at) => bob.listAgents({ at }).then(({ agents, unread }) => [agents.map(({ task }) => task), unread]),
    (at) => bob.listWork({ at }),
    (at) => bob.boardRead({ at }),
    (at) => bob.inbox({ peek: true, at }),
    (at) => alice.listThreads({ at }),
  ];
  const then = [];
  for (let round = 0; round < 90; round++) {
    const { id } = await alice.send({ to: "bob", body: `No ${round}`, type: round % 7 ? "note" : "request" });
    if (round % 3 === 0) await bob.reply({ id, body: "Yes" });
    if (round % 20 === 0) await bob.inbox();
    await alice.boardWrite({ key: `key${round % 4}`, value: `${round}` });
    if (round % 15 === 0)
      then.push({ at: (await bus.log()).position, views: await Promise.all(queries.map((query) => query())) });
  }
  for (let turn = 0; turn < 60; turn++) {
    const [{ at, views }, which] = [then[(turn * turn + (turn >> 2)) % then.length], (turn * 3) % queries.length];
    expect(await queries[which](at)).toEqual(views[which]);
  }
});
