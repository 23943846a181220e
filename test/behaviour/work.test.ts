import { describe, expect, test } from "vitest";
import { LIMITS } from "../../src/limits.js";
import { hookedTeam } from "../support/hooked-team.js";
import { refusal } from "../support/sandbox.js";
import { SURFACES, team } from "../support/surfaces.js";

const ids = ({ messages }) => messages.map(({ id }) => id);
const done = (agent, id, body = "Done") => agent.reply({ id, body, outcome: "done" });
const decline = (agent, id) => agent.reply({ id, body: "Not for me", outcome: "decline" });
const cancel = (agent, id, to) => agent.send({ to: [to], type: "cancel", reply_to: id, body: "No more" });
const statuses = async (director) => (await director.listWork()).work.map(({ status }) => status);

describe.each(SURFACES)("work that waits its turn, through %s", (surface) => {
  test("it reaches its recipient with the answers that it waited for, and an offer is taken once", async () => {
    const { box, alice, bob, carol } = await team(surface);
    await box.json(["backend", "upgrade"]);
    const first = await alice("request", { to: "bob", topic: "Which port?" });
    const second = await alice("handoff", { to: "carol", objective: "Write the client", after: [first.id] });
    const third = await alice("request", { to: ["bob", "carol"], topic: "Review it", after: [second.id], any: true });
    expect([second.work.status, ids(await carol("inbox")), (await carol("take")).taken]).toEqual(["waiting", [], null]);
    expect((await refusal(carol("reply", { id: second.id, body: "Early" }))).code).toBe("not_found");

    await bob("reply", { id: first.id, body: "8080" });
    expect((await carol("wait")).messages).toMatchObject([{ id: second.id }]);
    expect((await carol("read", { id: second.id })).messages).toMatchObject([
      { body: "Objective: Write the client", answers: [{ from: "bob", reply_to: first.id, body: "8080" }] },
    ]);
    await carol("reply", { id: second.id, body: "Written", outcome: "done" });
    expect((await bob("inbox")).offered).toEqual([
      { id: third.id, type: "request", from: "alice", subject: "Review it" },
    ]);
    expect((await bob("take")).taken).toMatchObject({ id: third.id, answers: [{ body: "Written" }] });
    expect(await carol("take", { id: third.id })).toMatchObject({ taken: null, hint: "bob has taken it." });
    const outcome = alice("wait", { request: third.id });
    await bob("reply", { id: third.id, body: "Fine" });
    expect((await outcome).request.status).toBe("answered");
  });
});

test("it waits for every recipient, wakes nobody meanwhile, is never stale, and is woken for past newer mail", async () => {
  const { lead, ann, ben, cy, clock, needs, director } = await hookedTeam(["lead", "ann", "ben", "cy"]);
  const first = await lead.request({ to: ["ann", "ben"], topic: "Ready?" });
  const { id } = await lead.request({ to: "cy", topic: "SECRET", after: [first.id] });
  await lead.send({ to: "cy", body: "Newer" });
  await cy.turn();
  await done(ann, first.id);
  clock.advance(7200);
  await lead.turn();
  expect([await cy.stop(), (await needs()).map(({ agent }) => agent)]).toEqual([undefined, ["ben"]]);
  expect(JSON.stringify([await cy.search({ query: "SECRET" }), await cy.log(), await cy.listWork()])).not.toContain(
    "SECRET",
  );

  await done(ben, first.id);
  expect(await cy.stop()).toMatch(/1 unread message from lead.*answer with reply/);
  expect(await cy.inbox()).toMatchObject({ messages: [{ id, answers: { length: 2 } }], pending: [{ stale: false }] });
  await director.replay();
  expect((await director.verify()).ok).toBe(true);
});

test.each([
  ["declined", (ann, _lead, id) => decline(ann, id)],
  ["cancelled", (_ann, lead, id) => cancel(lead, id, "ann")],
  ["closed with no answer", (ann, _lead, id) => ann.ack({ ids: [id] })],
])("if what it waits for is %s, its sender is told once, and decides", async (fate, fail) => {
  const { lead, ann, ben, clock, needs, director } = await hookedTeam(["lead", "ann", "ben"]);
  const first = await lead.request({ to: "ann", topic: "Schema" });
  const next = async (after) => (await lead.request({ to: "ben", topic: "Next", after: [after] })).id;
  const [kept, dropped] = [await next(first.id), await next(first.id)];
  await next(dropped);
  await fail(ann, lead, first.id);
  const told = async () =>
    (await lead.inbox({ all: true })).messages.filter(({ subject }) => /cannot start/.test(subject));
  expect((await told()).map(({ body }) => body.includes(`was ${fate}`))).toEqual([true, true]);
  expect((await lead.wait({ request: kept })).messages[0].subject).toContain("cannot start");
  clock.advance(300);
  expect(await needs()).toMatchObject([{ kind: "stalled", agent: "lead", id: kept }]);

  await cancel(lead, dropped, "ben");
  expect([(await ben.unread()).unread, (await told()).length]).toEqual([0, 3]);
  expect([
    (await lead.inbox()).pending.find(({ id }) => id === kept),
    (await lead.read({ id: kept })).messages[0],
    (await lead.wait({ request: kept })).request,
  ]).toMatchObject(Array(3).fill({ status: "blocked" }));
  expect((await lead.ack({ ids: [kept] })).work).toEqual([{ id: kept, status: "pending" }]);
  expect((await ben.read({ id: kept, peek: true })).messages[0].goes_ahead_although).toMatch(/^request \w{8} was /);
  expect([ids(await ben.inbox()), await statuses(director)]).toEqual([[kept], ["pending", "blocked"]]);
});

test("only work that its sender can read may be waited for, and of that thread only the answer is shown", async () => {
  const { lead, ann, ben } = await hookedTeam(["lead", "ann", "ben"]);
  const [others, note] = [
    await ann.request({ to: "ben", topic: "Private" }),
    await lead.send({ to: "ann", body: "Hi" }),
  ];
  const after = (id) => lead.request({ to: "ben", topic: "Next", after: [id] });
  expect([(await refusal(after(others.id))).code, (await refusal(after(note.id))).code]).toEqual([
    "not_found",
    "invalid_input",
  ]);

  const first = await lead.request({ to: "ann", topic: "Between us" });
  const answer = await done(ann, first.id, "x".repeat(LIMITS.bodyBytes));
  const { id } = await after(first.id);
  const { messages } = await ben.read({ id });
  expect(messages[0].answers[0].id).toBe(answer.id);
  expect((await ben.read({ id: answer.id })).messages[0].body).toHaveLength(LIMITS.bodyBytes);
  for (const refused of [ben.read({ id: answer.id, thread: true }), ben.reply({ id: answer.id, body: "?" })])
    expect((await refusal(refused)).code).toBe("not_found");
});

test("an agent that waits for its own task's sequel is not excused", async () => {
  const { lead, ann, clock, kinds } = await hookedTeam(["lead", "ann", "ben"]);
  const own = await lead.request({ to: "ann", topic: "Build it" });
  await ann.turn(() => ann.request({ to: "ben", topic: "Review it", after: [own.id] }));
  clock.advance(300);
  expect(await kinds()).toEqual(["stalled ann"]);
});

test("take goes by priority and then age, and a latecomer to the repository may take too", async () => {
  const { lead, start, director } = await hookedTeam(["lead"]);
  const offer = async (priority) => (await lead.request({ to: "repo:.", topic: "Some", any: true, priority })).id;
  const [first, urgent, last] = [await offer(0), await offer(1), await offer(0)];
  expect((await lead.take()).taken).toBeNull();
  const late = await start("late");
  const taken = [];
  for (const _ of [1, 2, 3, 4]) taken.push((await late.take()).taken?.id);
  expect(taken).toEqual([urgent, first, last, undefined]);
  expect((await late.take({ id: first })).taken.id).toBe(first);
  expect(await statuses(director)).toEqual(Array(3).fill("accepted"));
});

test("an offer wakes one idle agent, then the next, and when all have passed it is a need", async () => {
  const { lead, ann, ben, clock, needs, watch } = await hookedTeam(["lead", "ann", "ben"]);
  const unread = async () => [(await ann.unread()).unread, (await ben.unread()).unread];
  const { id } = await lead.request({ to: ["ann", "ben"], topic: "SECRET", any: true });
  const [first, second] = (await unread())[0] ? [ann, ben] : [ben, ann];
  expect((await unread()).sort()).toEqual([0, 1]);
  expect(await first.stop()).toMatch(
    /^Postbook: request \w{8} from lead is on offer\. Call Postbook's take tool[^S]*\(Notice/,
  );
  clock.advance(5);
  await watch();
  expect((await second.unread()).unread).toBe(0);
  await first.stop();
  expect(await second.stop()).toContain("on offer");
  clock.advance(5);
  await second.stop();
  clock.advance(300);
  expect([await first.stop(), await second.stop()]).toEqual([undefined, undefined]);
  expect(await needs()).toMatchObject([{ kind: "stale", agent: "lead", id }]);
  await first.take();
  expect([await needs(), await unread()]).toEqual([[], [0, 0]]);
});

test("an offer to an audience drafts only those who have asked for work, one piece after another", async () => {
  const { lead, person, builder } = await hookedTeam(["lead", "person", "builder"]);
  expect((await builder.take()).taken).toBeNull();
  for (const topic of ["One", "Two"]) await lead.request({ to: "repo:.", topic, any: true });
  for (const _ of [1, 2]) {
    expect([await person.stop(), await builder.stop()]).toEqual([undefined, expect.stringContaining("on offer")]);
    await done(builder, (await builder.take()).taken.id);
  }
  expect([await builder.stop(), (await person.unread()).unread]).toEqual([undefined, 0]);
});

test("declined work goes back with its note, never to who declined it, and time alone returns nothing", async () => {
  const { lead, ann, ben, cy, clock, needs, director } = await hookedTeam(["lead", "ann", "ben", "cy"]);
  const { id } = await lead.handoff({ to: ["ann", "ben", "cy"], objective: "Port it", any: true });
  expect((await refusal(done(cy, id))).hint).toBe("Take it first.");
  await decline(cy, id);
  await ann.take();
  clock.advance(30 * 86_400);
  expect((await ben.take()).taken).toBeNull();
  expect((await decline(ann, id)).work).toMatchObject({
    status: "offered",
    hint: expect.stringContaining("You have declined"),
  });
  expect([(await ann.take()).taken, (await ann.take({ id })).hint, (await cy.take()).taken]).toEqual([
    null,
    "You have declined it.",
    null,
  ]);
  expect((await ben.take()).taken.left_behind).toMatchObject({
    agent: "ann",
    cause: "declined",
    last_message: "Not for me",
  });
  expect((await refusal(done(ann, id))).message).toContain("passed to ben");
  await decline(ben, id);
  expect(await needs()).toMatchObject([{ kind: "orphaned", id, text: expect.stringContaining("nobody can take") }]);
  expect((await refusal(lead.wait({ request: id }))).message).toContain("has declined it");
  expect((await director.listWork()).work).toMatchObject([{ status: "offered", to: [] }]);

  await director.reassign({ from: id, to: "cy" });
  expect(ids(await cy.inbox())).toEqual([id]);
  await cancel(director, id, "cy");
  expect([await statuses(director), (await cy.inbox()).messages[0].type, await needs()]).toEqual([[], "cancel", []]);
});

test("to decline an offer takes back the notice of it", async () => {
  const { lead, ann } = await hookedTeam(["lead", "ann"]);
  const { id } = await lead.handoff({ to: "ann", objective: "Port it", any: true });
  expect((await ann.unread()).unread).toBe(1);
  await decline(ann, id);
  expect((await ann.unread()).unread).toBe(0);
});

test("retiring and reassigning reach work that waits, is offered and is taken", async () => {
  const { bus, director } = await hookedTeam([]);
  for (const name of ["lead", "ann", "ben", "heir"]) await bus.register(name);
  const [lead, ann, heir] = ["lead", "ann", "heir"].map((name) => bus.as(name));
  const offer = await lead.request({ to: ["ann", "ben"], topic: "First", any: true });
  const waiting = await lead.request({ to: "ben", topic: "Second", after: [offer.id] });
  await lead.request({ to: "ann", topic: "Third", after: [offer.id] });
  await ann.take();
  await director.retire({ agents: ["ann"] });
  await director.reassign({ from: "ben", to: "heir" });
  expect((await director.listWork()).work).toMatchObject([{ status: "offered" }, { status: "waiting", to: ["heir"] }]);
  expect((await heir.take()).taken.left_behind.cause).toBe("retired");
  await done(heir, offer.id);
  expect(ids(await heir.inbox())).toContain(waiting.id);
  await lead.request({ to: "heir", topic: "Fourth", any: true });
  await director.retire({ agents: ["lead"] });
  expect(await statuses(director)).toEqual([]);
});

test("one answer lets go of more pieces than a commit holds", async () => {
  const { lead, ann, ben } = await hookedTeam(["lead", "ann", "ben"]);
  const { id } = await lead.request({ to: "ann", topic: "Schema" });
  for (let piece = 0; piece <= LIMITS.messagesInCommit; piece++)
    await lead.request({ to: "ben", topic: "Next", after: [id] });
  await done(ann, id);
  expect((await ben.unread()).unread).toBe(LIMITS.messagesInCommit + 1);
});
