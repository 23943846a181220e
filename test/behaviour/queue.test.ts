import { describe, expect, test } from "vitest";
import { folderOf } from "../support/checkout.js";
import { refusal, sandbox } from "../support/sandbox.js";
import { SURFACES, team } from "../support/surfaces.js";

async function four() {
  const box = sandbox();
  const cwd = box.repository("shop");
  const names = ["ann", "ben", "cy", "dee"];
  const bus = await box.bus({ agents: names, cwd });
  const agents = Object.fromEntries(names.map((name) => [name, bus.as(name, { cwd })]));
  const state = async () => {
    const { reservations, queue } = await agents.ann.listReservations();
    return [
      ...reservations.map(({ holder, path }) => `${holder} holds ${path}`),
      ...queue.map(({ agent, paths }) => `${agent} wants ${paths}`),
    ];
  };
  return { ...agents, box, bus, cwd, state, shop: folderOf(box, cwd) };
}

const queue = (agent, paths, reason) => agent.reserve({ paths, queue: true, reason });

describe.each(SURFACES)("the next question, through %s", (surface) => {
  test("a place in the queue names what is in its way, a wait ends with its grant, and a release says who got it", async () => {
    const { alice, bob, carol } = await team(surface);
    await alice("reserve", { paths: ["src"], reason: "Token refresh" });
    const { queued } = await carol("reserve", { paths: ["src/a.ts"], queue: true });
    expect(queued.blocked_by).toEqual([{ agent: "alice", path: "src", reason: "Token refresh" }]);
    await bob("send", { to: ["carol"], body: "Unrelated" });
    expect(await carol("wait", { request: queued.id, timeout_s: 0 })).toMatchObject({ timed_out: true });
    expect((await refusal(alice("wait", { request: queued.id }))).code).toBe("not_found");

    const waiting = carol("wait", { request: queued.id });
    expect((await alice("release")).granted).toEqual([{ agent: "carol", paths: ["src/a.ts"] }]);
    const granted = { timed_out: false, request: { status: "granted" }, messages: [{ from_kind: "system" }] };
    expect([await waiting, await carol("wait", { request: queued.id })]).toMatchObject([granted, granted]);
    await carol("release");
    const ended = await carol("wait", { request: queued.id });
    expect([ended.request.status, ended.messages ?? []]).toEqual(["cancelled", []]);
  });

  test("a send says which unread mail from its recipient it has crossed", async () => {
    const { alice, bob, carol } = await team(surface);
    const { id } = await bob("send", { to: ["alice"], body: "I take the client" });
    await carol("send", { to: ["alice"], body: "Unrelated" });
    expect((await alice("send", { to: ["bob"], body: "I take the client" })).crossed).toEqual([{ id, from: "bob" }]);
    await alice("inbox");
    expect((await alice("send", { to: ["bob"], body: "Then you do" })).crossed).toBeUndefined();
  });

  test("of much crossed mail a send names the five newest, and none of its sender's own", async () => {
    const { alice, bob, carol } = await team(surface);
    const sent = [];
    for (const [from, call] of [1, 2, 3].flatMap(() => Object.entries({ bob, carol }))) {
      sent.unshift({ id: (await call("send", { to: ["alice"], body: `Note ${sent.length}` })).id, from });
    }
    await alice("send", { to: ["alice"], body: "A reminder" });
    const { crossed } = await alice("send", { to: ["alice", "bob", "carol"], body: "News" });
    expect(crossed).toEqual(sent.slice(0, 5));
  });

  test("only a note can be quiet", async () => {
    const { alice, bob, head } = await team(surface);
    const { id } = await alice("request", { to: "bob", topic: "Which port?" });
    await bob("reply", { id, body: "Looking", outcome: "progress", quiet: true });
    const before = await head();
    for (const [operation, input] of [
      ["reply", { id, body: "8080" }],
      ["reply", { id, body: "No", outcome: "decline" }],
      ["send", { to: ["alice"], body: "Do it", type: "request" }],
      ["send", { to: ["alice"], body: "Now", priority: 1 }],
    ])
      expect((await refusal(bob(operation, { ...input, quiet: true }))).message).toContain("cannot be quiet");
    expect(await head()).toBe(before);
  });
});

test("an agent in the queue adds paths, twice, and keeps its place, its id and its reason", async () => {
  const { ann, ben, cy, bus, state } = await four();
  await ann.reserve({ paths: ["a"] });
  const { id } = (await queue(ben, ["a"], "Secret plan")).queued;
  await queue(cy, ["a", "c"]);
  expect((await queue(ben, ["a", "b"])).queued).toMatchObject({ id, paths: ["a", "b"], waiting_for: ["ann"] });
  expect((await queue(ben, ["c", "a"])).queued).toMatchObject({ id, paths: ["a", "b", "c"], reason: "Secret plan" });
  await bus.replay();
  expect(await state()).toEqual(["ann holds a", "ben wants a,b,c", "cy wants a,c"]);

  await ann.release();
  expect(await state()).toEqual(["ben holds a", "ben holds b", "ben holds c", "cy wants a,c"]);
  expect((await ben.wait({ request: id })).request.status).toBe("granted");
  await bus.as("director").redact({ id, reason: "A secret" });
  expect(JSON.stringify(await ben.listReservations())).not.toContain("Secret plan");
});

test("added paths pass nobody who had asked for them first", async () => {
  const { ann, ben, cy, dee, state } = await four();
  await ann.reserve({ paths: ["a"] });
  await dee.reserve({ paths: ["b"] });
  await queue(ben, ["a"]);
  await queue(cy, ["b"]);
  expect((await queue(ben, ["a", "b"])).queued.waiting_for).toEqual(["ann", "dee", "cy"]);
  await ann.release();
  await dee.release();
  expect(await state()).toEqual(["cy holds b", "ben wants a,b"]);
  await cy.release();
  expect(await state()).toEqual(["ben holds a", "ben holds b"]);
});

test("a free path that only those behind it want is an agent's at once, and a held one joins its place", async () => {
  const { ann, ben, cy, state } = await four();
  await ann.reserve({ paths: ["a", "c", "d"] });
  const { id } = (await queue(ben, ["a"])).queued;
  await queue(cy, ["a", "b", "c"]);
  await ben.reserve({ paths: ["b"] });
  await queue(ben, ["c"]);
  await queue(ben, ["d"]);
  expect((await state()).filter((line) => line.startsWith("ben"))).toEqual([
    "ben holds b",
    "ben wants a,c",
    "ben wants d",
  ]);
  const many = Array.from({ length: 99 }, (_, number) => `file${number}`);
  expect((await refusal(queue(ben, ["a", ...many]))).code).toBe("too_large");
  expect((await ben.release({ paths: [id] })).dequeued).toEqual([{ id, paths: ["a", "c"] }]);
  expect(await ben.wait({ request: id })).toMatchObject({ timed_out: false, request: { status: "cancelled" } });
});

test("a deadlock's hint fits its cause", async () => {
  const { ann, ben } = await four();
  await ann.reserve({ paths: ["a"] });
  await ben.reserve({ paths: ["b"] });
  await queue(ben, ["a"]);
  const { hint } = await refusal(queue(ann, ["b"]));
  expect([hint.includes("release the files"), hint.includes("request")]).toEqual([true, false]);
});

test("a grant says what was committed to its files meanwhile, and whether the reader's branch has that", async () => {
  const { ann, ben, bus, shop } = await four();
  const side = shop.worktree("side");
  const cy = bus.as("cy", { cwd: side.root });
  const commit = (path, subject) => {
    shop.write(path, subject);
    shop.git("add", "--", path);
    shop.git("commit", "-qm", subject);
    return shop.git("rev-parse", "--short", "HEAD").trim();
  };
  const granted = async (agent) => (await agent.inbox()).messages.at(-1).body;
  commit("src/old.ts", "Before");
  side.git("merge", "main");
  await ann.reserve({ paths: ["src"] });
  await queue(ben, ["src/*.{ts,js}"]);
  await queue(cy, ["src/a b.ts"]);
  const id = commit("src/a b.ts", "Refresh tokens");
  commit("src/notes.md", "Unrelated");
  await ann.release();
  expect(await granted(ben)).toContain(`1 commit changed them meanwhile: ${id} "Refresh tokens". Your branch has that`);
  await ben.release();
  expect(await granted(cy)).toContain(`${id} "Refresh tokens". Your branch lacks that`);

  await queue(ann, ["src"]);
  await cy.release();
  expect(await granted(ann)).toBe("It is your turn: you now hold src. Release when you are done.");
});
