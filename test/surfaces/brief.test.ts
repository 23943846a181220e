import { expect, test } from "vitest";
import { LIMITS } from "../../src/limits.js";
import { TOOLS } from "../../src/operations/tools.js";
import { waste } from "../support/brief.js";
import { HANDOFF, refusal, sandbox } from "../support/sandbox.js";
import { claudeStandIn } from "../support/stand-ins.js";

async function trio() {
  const box = sandbox();
  const cwd = box.repository("shop");
  const serve = (name) => box.mcp({ cwd, args: ["--brief"], env: { POSTBOOK_AGENT: name } });
  const servers = [];
  for (const name of ["alice", "bob", "carol"]) servers.push(await serve(name));
  const [alice, bob, carol] = servers.map(({ call }) => call);
  const bus = await box.bus();
  const waits = box.database().prepare("SELECT count(*) FROM presence WHERE name GLOB 'wait *' AND value != 'null'");
  const untilWaits = (count) => expect.poll(() => waits.pluck().get()).toBe(count);
  return { box, cwd, bus, serve, alice, bob, carol, untilWaits, director: bus.as("director") };
}

test("every tool has a brief form, and the list of tools is the same and small", async () => {
  expect(TOOLS.filter(({ brief }) => !brief).map(({ name }) => name)).toEqual([]);
  const box = sandbox();
  const [full, brief] = await Promise.all(
    [[], ["--brief"]].map(async (args) => (await box.mcp({ args })).client.listTools()),
  );
  expect(brief).toEqual(full);
  expect(Buffer.byteLength(JSON.stringify(brief))).toBeLessThan(9000);
});

test("a result holds what a model can act on, and says who is no peer", async () => {
  const { alice, bob, director, cwd, box } = await trio();
  expect(await alice("whoami")).toEqual({ agent: { name: "alice", repo: "shop" } });
  expect(await alice("set_status", { status: "working", task: "Tokens" })).toEqual({ ok: true });
  const asked = await alice("request", { to: ["bob"], topic: "Which port?" });
  const handed = await alice("handoff", { to: ["bob"], ...HANDOFF });
  await director.send({ to: "bob", body: "Hurry", priority: 1 });
  expect(await bob("inbox")).toEqual({
    messages: [
      { id: expect.any(String), from: "director", from_kind: "director", priority: 1, body: "Hurry" },
      { id: asked.id, from: "alice", type: "request", body: "Which port?" },
      {
        ...{ id: handed.id, from: "alice", type: "handoff", body: expect.stringContaining("Objective") },
        checkout: { branch: "main", head: box.git(cwd, "rev-parse", "HEAD").slice(0, 10) },
      },
    ],
  });
  expect((await bob("reply", { id: asked.id, body: "8080" })).work).toEqual({ status: "answered" });
  expect(await bob("ack", { ids: [asked.id] })).toEqual({ hint: expect.stringContaining("by your reply") });
  expect(await bob("inbox")).toEqual({
    messages: [],
    pending: [{ id: handed.id, type: "handoff", from: "alice", subject: HANDOFF.objective }],
  });
  const answer = await alice("wait", { request: asked.id });
  expect(answer).toEqual({
    request: { status: "answered" },
    messages: [{ id: expect.any(String), from: "bob", type: "result", reply_to: asked.id, body: "8080" }],
  });
  for (const [tool, input] of [
    ["read", { id: asked.id, thread: true }],
    ["list_agents"],
    ["list_changes"],
    ["recover"],
  ])
    expect(waste(await bob(tool, input)), tool).toEqual([]);
});

test("a wait returns the mail and marks it, each time, and only what it has returned whole", async () => {
  const { alice, bob, untilWaits } = await trio();
  for (const body of ["First", "Second"]) {
    const waiting = bob("wait");
    await untilWaits(1);
    const { id } = await alice("send", { to: ["bob"], body });
    expect(await waiting).toEqual({ messages: [{ id, from: "alice", body }] });
    expect(await bob("wait", { timeout_s: 0 })).toEqual({ timed_out: true });
  }

  const bodies = ["x".repeat(LIMITS.bodyBytes), ...["a", "b", "c"].map((letter) => letter.repeat(15_000))];
  for (const body of bodies) await alice("send", { to: ["bob"], body });
  const pages = [await bob("wait"), await bob("wait"), await bob("wait")];
  expect(pages.map(({ unread, messages_omitted }) => [unread, messages_omitted])).toEqual([
    [3, 2],
    [2, 1],
    [1, undefined],
  ]);
  expect(pages.map(({ messages }) => [messages[0].truncated, messages[1].body])).toEqual(
    bodies.slice(1).map((body) => [true, body]),
  );
  for (const page of pages) expect(JSON.stringify(page).length).toBeLessThanOrEqual(LIMITS.mcpResultCharacters);
});

test("a wait that is cancelled marks nothing, also while it waits for the lock to mark", async () => {
  const { box, alice, bob, untilWaits, director } = await trio();
  const cancelled = async (untilReady) => {
    const cancel = new AbortController();
    const waited = refusal(bob("wait", {}, { signal: cancel.signal }));
    await untilReady();
    cancel.abort();
    await waited;
  };
  await cancelled(() => untilWaits(1));
  await untilWaits(0);
  await alice("send", { to: ["bob"], body: "Later" });

  const database = box.database();
  database.exec("BEGIN IMMEDIATE");
  await cancelled(() => new Promise((resolve) => setTimeout(resolve, 300)));
  await bob("search", { query: "after the cancellation" });
  database.exec("ROLLBACK");
  await new Promise((resolve) => setTimeout(resolve, 1600));
  expect((await director.inbox({ of: "bob" })).unread).toBe(1);
});

test("a wait that outlasts its turn gives headers, and marks nothing", async () => {
  const { box, cwd, alice, untilWaits } = await trio();
  const dave = await claudeStandIn(box, { cwd, env: { POSTBOOK_AGENT: "dave" } });
  await dave.hook("UserPromptSubmit");
  const { call } = await box.mcp({ cwd, name: "claude-code", args: ["--brief"], env: dave.env });
  const waiting = call("wait");
  await untilWaits(1);
  await dave.hook("Stop");
  const { id } = await alice("send", { to: ["dave"], body: "Late" });
  expect(await waiting).toEqual({ messages: [{ id, from: "alice" }], unread: 1 });
});

test("a list that is cut says so, and leads to the rest", async () => {
  const { alice, bob } = await trio();
  for (let number = 0; number < 25; number++) await alice("request", { to: ["bob"], topic: `Question ${number}` });
  const page = await bob("inbox");
  expect(page).toMatchObject({ unread: 5, next_cursor: expect.any(String), pending_omitted: 5 });
  expect((await bob("inbox", { cursor: page.next_cursor })).messages).toHaveLength(5);
});

test("install starts the server in brief", async () => {
  const box = sandbox();
  const { stdout } = await box.cli(["install", "--print", "--harness", "all"]);
  expect(stdout.match(/"mcp",\s*"--brief"/g).length).toBeGreaterThan(3);
  expect(stdout).not.toMatch(/"mcp"\s*\]/);
});
