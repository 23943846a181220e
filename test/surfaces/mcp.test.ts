import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { connectStdio } from "../../scripts/scratch.mjs";
import { LIMITS } from "../../src/limits.js";
import { refusal, sandbox } from "../support/sandbox.js";

async function pair() {
  const box = sandbox();
  const [alice, bob] = await Promise.all(["alice", "bob"].map((name) => box.mcp({ env: { POSTBOOK_AGENT: name } })));
  return { box, alice, bob };
}

test("the tool list is small, annotated, and teaches the loop", async () => {
  const { client } = await sandbox().mcp();
  const { tools } = await client.listTools();
  expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThan(10_000);
  const having = (property) =>
    tools.filter(({ inputSchema }) => property in inputSchema.properties).map(({ name }) => name);
  expect(having("as")).toEqual([]);
  expect(having("retry_key")).toEqual(["send", "reply", "request", "handoff"]);
  for (const { annotations } of tools) {
    expect(
      annotations.readOnlyHint || (annotations.destructiveHint === false && annotations.openWorldHint === false),
    ).toBe(true);
  }
  const [opening] = client.getInstructions().split("\n");
  expect(opening.length).toBeLessThanOrEqual(250);
  expect(opening).toMatch(/reserve files.*director.*no call is needed to begin/);
});

test("a result is one compact text item, a failure is flagged, and _session is ignored", async () => {
  const { alice } = await pair();
  expect(await alice.client.callTool({ name: "inbox", arguments: { _session: "s" } })).toEqual({
    content: [{ type: "text", text: '{"messages":[],"pending":[],"unread":0}' }],
  });
  const failed = await alice.client.callTool({ name: "send" });
  expect([failed.isError, Object.keys(JSON.parse(failed.content[0].text).error)]).toEqual([
    true,
    ["code", "message", "hint"],
  ]);
});

test.each([
  ["prose", "All work and no play. "],
  ["escapes and emoji", '"\\\n\u0001😀é'],
])("a 1 MiB body of %s arrives whole through paging, and is unread until its last page", async (_kind, unit) => {
  const { alice, bob } = await pair();
  const repeated = unit.repeat(Math.floor(LIMITS.bodyBytes / Buffer.byteLength(unit)));
  const body = repeated + "x".repeat(LIMITS.bodyBytes - Buffer.byteLength(repeated));
  expect(await refusal(alice.call("send", { to: "bob", body: `${body}x` }))).toMatchObject({
    code: "too_large",
    message: expect.stringContaining("1 MiB"),
  });
  const { id } = await alice.call("send", { to: "bob", body });
  await alice.call("send", { to: "bob", body: "Behind it" });
  expect(await bob.call("inbox")).toMatchObject({
    messages: [{ id, truncated: true }, { body: "Behind it" }],
    unread: 1,
  });

  const parts = [];
  for (let offset = 0; offset !== undefined; ) {
    const page = await bob.call("read", { id, offset });
    expect(JSON.stringify(page).length).toBeLessThanOrEqual(LIMITS.mcpResultCharacters);
    expect(page.messages[0].body.isWellFormed()).toBe(true);
    parts.push(page.messages[0].body);
    offset = page.next_offset;
    expect(page.unread).toBe(offset === undefined ? 0 : 1);
  }
  expect(parts.join("") === body).toBe(true);
});

test("a long inbox, thread or roster stays within the limit, and nothing is skipped in silence", async () => {
  const { box, alice, bob } = await pair();
  const bodies = Array.from({ length: 12 }, (_, n) => `${n} `.repeat(2500));
  const { id } = await alice.call("send", { to: "bob", body: bodies[0] });
  for (const body of bodies.slice(1)) await alice.call("reply", { id, body });
  const within = (result) => {
    expect(JSON.stringify(result).length).toBeLessThanOrEqual(LIMITS.mcpResultCharacters);
    return result;
  };

  const [fromInbox, fromThread] = [[], []];
  while (fromInbox.length < bodies.length) {
    const { messages, unread } = within(await bob.call("inbox"));
    expect(fromInbox.push(...messages.map(({ body }) => body)) + unread).toBe(bodies.length);
  }
  for (let page = { next_offset: 0 }; page.next_offset !== undefined; ) {
    page = within(await bob.call("read", { id, thread: true, offset: page.next_offset }));
    fromThread.push(...page.messages.map(({ body }) => body));
  }
  expect([fromInbox, fromThread]).toEqual([bodies, bodies]);

  await box.bus({ agents: Array.from({ length: 100 }, (_, n) => `agent-${n}`) });
  const { agents, agents_omitted } = within(await bob.call("list_agents"));
  expect(agents.length + agents_omitted).toBe(102);
});

test("a keyless retry is recognised, even by a restarted server", async () => {
  const { box, alice } = await pair();
  const first = await alice.call("send", { to: "bob", body: "Once" });
  process.kill(alice.pid, "SIGKILL");
  const again = await box.mcp({ env: { POSTBOOK_AGENT: "alice" } });
  expect(await again.call("send", { to: ["bob"], body: "Once" })).toMatchObject({ id: first.id, duplicate: true });
});

test("a wait reports progress, and stops when it is cancelled", async () => {
  const { box, alice, bob } = await pair();
  const waits = box
    .database()
    .prepare("SELECT count(*) FROM presence WHERE name GLOB 'wait *' AND value != 'null'")
    .pluck();
  const cancel = new AbortController();
  const progress = [];
  const waited = refusal(
    bob.call("wait", { timeout_s: 3600 }, { signal: cancel.signal, onprogress: (note) => progress.push(note) }),
  );
  await expect.poll(() => progress.length).toBeGreaterThan(0);
  expect(waits.get()).toBe(1);
  cancel.abort();
  await waited;
  await expect.poll(() => waits.get()).toBe(0);
  await alice.call("send", { to: "bob", body: "Later" });
  expect((await bob.call("whoami")).unread).toBe(1);
});

test.each(["end of input", "SIGINT", "SIGTERM"])("the server leaves at %s, in the middle of a wait", async (how) => {
  const box = sandbox();
  const server = box.start("postbook", ["mcp"], { cwd: box.folder("api") });
  const answers = [];
  createInterface(server.stdout).on("line", (line) => answers.push(JSON.parse(line)));
  const ask = (id, method, params) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  ask("probe", "server/discover", {});
  ask(1, "initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "raw", version: "1" } });
  ask(2, "tools/call", { name: "wait", arguments: { timeout_s: 3600 } });
  ask(3, "tools/call", { name: "whoami" });
  await expect.poll(() => answers.map(({ id }) => id)).toContain(3);
  expect(answers.find(({ id }) => id === "probe").error.code).toBe(-32601);

  if (how === "end of input") server.stdin.end();
  else server.kill(how);
  expect(await server.closed).toEqual([0, null]);
  expect((await box.json(["log", "--type", "session"])).events).toMatchObject([
    { type: "session.started" },
    { data: { reason: "closed" } },
  ]);
});

test("an unknown group of tools is refused", async () => {
  const { status, stderr } = await sandbox().cli(["mcp", "--tools", "mail,fax"]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/"fax".*\n.*mail/)]);
});

test("the log says who has read an offline agent's mail with `as`", async () => {
  const box = sandbox();
  const bus = await box.bus({ agents: ["bob"] });
  const [carol, nameless] = [await box.mcp({ env: { POSTBOOK_AGENT: "carol" } }), await box.mcp()];
  await carol.call("whoami");
  for (const inbox of [carol.call, nameless.call, () => bus.as("bob").inbox()]) {
    await bus.as("director").send({ to: "bob", body: "For bob" });
    await inbox("inbox", { as: "bob" });
  }
  const { events } = await bus.log({ type: "message.read" });
  expect(events.map(({ summary }) => summary.slice(8))).toEqual([", read by carol", ", read by mcp", ""]);
});

test("an empty string for any optional field of any tool is as good as leaving it out", async () => {
  const box = sandbox();
  const cwd = box.repository("shop");
  const alice = (await box.bus({ agents: ["alice"], cwd })).as("alice");
  const server = await box.mcp({ cwd, env: { POSTBOOK_AGENT: "bob" } });
  const { id } = await alice.request({ to: (await server.call("whoami")).agent.name, topic: "Ready?" });
  const needed = {
    ...{
      to: ["alice"],
      body: "Hi",
      topic: "Well?",
      objective: "Go",
      status: "working",
      id,
      query: "ready",
      paths: ["a.ts"],
    },
    ...{ key: "plan", keys: ["plan"], ids: [id] },
  };
  const besides = { ack: { ids: [id] }, wait: { timeout_s: 0.1 }, board_write: { value: "Ship" } };
  const refused = [];
  for (const { name, inputSchema } of (await server.client.listTools()).tools) {
    const { properties, required = [] } = inputSchema;
    const input = Object.fromEntries(
      Object.keys(properties).map((field) => [field, required.includes(field) ? needed[field] : ""]),
    );
    await server.call(name, { ...input, ...besides[name] }).catch((error) => refused.push(`${name}: ${error.message}`));
  }
  expect(refused).toEqual([]);
  await server.call("board_write", { key: "plan", value: "" });
  expect(await server.call("board_read", { key: "plan" })).toMatchObject({ value: "" });
  expect(await server.call("board_write", { key: "plan", value: "", delete: true })).toMatchObject({ deleted: true });
});

test("an unknown tool is an error of the protocol", async () => {
  const { client } = await sandbox().mcp();
  await expect(client.callTool({ name: "sned", arguments: {} })).rejects.toMatchObject({
    code: -32602,
    message: expect.stringContaining("send"),
  });
});

test("another MCP client joins with the entry that docs/start/connect.md gives", async () => {
  const box = sandbox();
  const cwd = box.repository("shop");
  const page = readFileSync(new URL("../../docs/start/connect.md", import.meta.url), "utf8");
  const [, entry] = /## Any other MCP client.*?```json\n(.*?)```/s.exec(page);
  const { env, ...program } = JSON.parse(entry.replace("/home/you/shop", cwd)).mcpServers.postbook;
  const other = await connectStdio({ ...program, cwd: "/", env: { ...box.env, ...env } }, "some-editor");
  onTestFinished(other.close);
  await other.call("reserve", { paths: ["src/a.ts"] });
  const alice = (await box.bus({ agents: ["alice"], cwd })).as("alice");
  expect((await alice.listReservations()).reservations).toMatchObject([{ holder: "editor", path: "src/a.ts" }]);
  const waiting = other.call("wait", { timeout_s: 60 });
  await alice.send({ to: "editor", body: "Hello" });
  expect((await waiting).messages).toMatchObject([{ from: "alice", body: "Hello" }]);
});
