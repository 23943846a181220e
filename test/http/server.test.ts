import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import * as METHODS from "../../src/operations/methods.js";
import { refusal, sandbox } from "../support/sandbox.js";
import { serve } from "../support/server.js";
import { payload } from "../support/stand-ins.js";

async function served() {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice", "carol"] });
  const server = await serve(box);
  return {
    box,
    bus,
    server,
    alice: bus.as("alice"),
    bob: (await server.call(server.key, "POST /sessions", { name: "bob" })).token,
  };
}

async function listen(server, token, headers) {
  const response = await server.fetch(token, "GET /events", undefined, { headers });
  const stream = { events: [], hasEnded: false };
  const end = () => Object.assign(stream, { hasEnded: true });
  const lines = createInterface(Readable.fromWeb(response.body)).on("error", end).on("close", end);
  lines.on("line", (line) => line.startsWith("data: ") && stream.events.push(JSON.parse(line.slice(6))));
  return stream;
}

test("a GET changes nothing, a POST marks mail read, and Idempotency-Key is the retry key", async () => {
  const { bus, server, alice, bob } = await served();
  const { id } = await alice.send({ to: "bob", body: "Hi" });
  const { position } = await bus.log();
  for (const route of ["GET /inbox?limit=5", `GET /messages/${id}?thread=true`, "GET /whoami?name=other"])
    expect((await server.call(bob, route)).unread).toBe(1);
  expect([(await server.fetch(bob, "GET /send?to=alice&body=Hi")).status, (await bus.log()).position]).toEqual([
    404,
    position,
  ]);
  expect((await server.call(bob, "POST /inbox")).unread).toBe(0);
  const send = (body) =>
    server.fetch(bob, "POST /messages", { to: "alice", body }, { headers: { "Idempotency-Key": "k" } });
  await send("Once");
  expect([(await (await send("Once")).json()).duplicate, (await send("Other")).status]).toEqual([true, 409]);
});

test("a body that is broken, not an object or too large gets a clear refusal", async () => {
  const { server, bob } = await served();
  const post = async (body) => {
    const response = await server.fetch(bob, "POST /messages", undefined, { body });
    return [response.status, (await response.json()).error?.code];
  };
  for (const body of ["{", "[]", '"text"']) expect(await post(body)).toEqual([400, "invalid_input"]);
  expect(await post(JSON.stringify({ to: "alice", body: "x".repeat(9_000_000) }))).toEqual([413, "too_large"]);
  expect(await post(`\ufeff${JSON.stringify({ to: "alice", body: "\0".repeat(1_048_576) })}`)).toEqual([
    200,
    undefined,
  ]);
  expect((await server.fetch(bob, "GET /messages/%E0%A4%A")).status).toBe(400);
});

test("event streams show each caller what it may read, resume from Last-Event-ID, and end with their token", async () => {
  const { bus, server, alice, bob } = await served();
  const actor = (await bus.createActor({ name: "ci" })).token;
  const [all, bobs, actors] = await Promise.all([server.key, bob, actor].map((token) => listen(server, token)));
  await alice.setStatus({ status: "working" });
  for (const to of ["carol", "bob", "ci", ["bob", "ci"]]) await alice.send({ to, body: `For ${to}` });
  const seen = ({ events }) => events.map(({ type, content }) => content?.body ?? type);
  await expect
    .poll(() => [all, bobs, actors].map(seen))
    .toEqual([
      ["agent.status_set", "For carol", "For bob", "For ci", "For bob,ci"],
      ["agent.status_set", "For bob", "For bob,ci"],
      ["For ci", "For bob,ci"],
    ]);
  const resumed = await listen(server, bob, { "Last-Event-ID": String(bobs.events[1].seq) });
  await expect.poll(() => seen(resumed)).toEqual(["For bob,ci"]);
  await bus.revokeToken({ as: "director", name: "ci" });
  await expect.poll(() => actors.hasEnded).toBe(true);
  expect((await server.fetch(bob, "GET /events", undefined, { headers: { "Last-Event-ID": "soon" } })).status).toBe(
    400,
  );
});

test("a reader that stalls holds nobody up, and later gets every event once and in order", async () => {
  const { server, alice } = await served();
  const stalled = await server.fetch(server.key, "GET /events");
  const brisk = await listen(server, server.key);
  for (let n = 0; n < 1000; n++) await alice.send({ to: "bob", body: "word ".repeat(3000) });
  await expect.poll(() => brisk.events.length).toBe(1000);
  const seqs = [];
  for await (const line of createInterface(Readable.fromWeb(stalled.body)).on("error", () => {})) {
    if (line.startsWith("data: ") && seqs.push(JSON.parse(line.slice(6)).seq) === 1000) break;
  }
  expect(seqs).toEqual(brisk.events.map(({ seq }) => seq));
  await server.stop();
});

test("the hook route tells a session of its mail, and everyone else the same fixed words", async () => {
  const { box, server, alice, bob } = await served();
  await alice.send({ to: "bob", body: "SECRET" });
  const claude = (event) => JSON.parse(payload("claude-code", event, { cwd: box.root, id: "s" }));
  for (const token of [undefined, "wrong", server.key]) {
    expect(await server.call(token, "POST /hook")).toEqual({ context: "Postbook: check your inbox." });
    expect(await server.call(token, "POST /hook/claude-code", claude("Stop"))).toEqual({});
  }
  expect(
    (await server.call(bob, "POST /hook/claude-code", claude("UserPromptSubmit"))).hookSpecificOutput.additionalContext,
  ).toContain("1 unread message from alice");
  const stops = [
    await server.call(bob, "POST /hook/claude-code", claude("Stop")),
    await server.call(bob, "POST /hook/claude-code", claude("Stop")),
  ];
  expect(stops).toEqual([
    { systemMessage: "Postbook: note from alice", decision: "block", reason: expect.not.stringContaining("SECRET") },
    {},
  ]);
});

test("OpenAPI has every operation, the export is the CLI's, and installing previews first", async () => {
  const { box, server } = await served();
  const { paths } = await server.call(undefined, "GET /openapi.json");
  expect(Object.values(METHODS).filter(({ name }) => !paths[`/api/v1/${name.replaceAll("_", "-")}`]?.post)).toEqual([]);
  expect(paths["/api/v1/messages"].post.requestBody.content["application/json"].schema.required).toEqual([
    "to",
    "body",
  ]);
  expect(await (await server.fetch(server.key, "GET /export")).text()).toBe((await box.cli(["export"])).stdout);

  const install = (dry_run) => server.call(server.key, "POST /harnesses/install", { harness: "cursor", dry_run });
  expect([(await install(true)).changes[0].lines.join(), existsSync(join(box.root, ".cursor"))]).toEqual([
    expect.stringContaining("postbook"),
    false,
  ]);
  await install(false);
  expect((await server.call(server.key, "GET /harnesses")).harnesses.at(-1)).toMatchObject({
    harness: "cursor",
    state: "current",
  });
});

test("SIGTERM ends waits and streams and exits 0, --stop does the same, and a taken port is explained", async () => {
  const { box, bus, server, bob } = await served();
  const stream = await listen(server, bob);
  const waiting = refusal(server.call(bob, "POST /wait", { timeout_s: 600 }));
  const { id } = (await server.call(bob, "GET /whoami")).agent;
  await expect.poll(() => bus.door.runtime.presence.isWaiting(id)).toBe(true);
  expect((await sandbox().cli(["serve", "--port", new URL(server.origin).port])).stderr).toContain("--port");
  expect([await server.stop(), (await waiting).code, await server.stderr]).toEqual([0, "cancelled", ""]);
  await expect.poll(() => stream.hasEnded).toBe(true);

  const again = await serve(box);
  expect([again.key, (await box.json(["serve", "--stop"])).stopped, await again.stop()]).toEqual([
    server.key,
    again.pid,
    0,
  ]);
});

test("serve gives the link of a running server, unless that is of another version", async () => {
  const { box, server } = await served();
  expect((await box.json(["serve"])).url).toContain(server.origin);
  const note = join(box.home, "server.json");
  writeFileSync(note, JSON.stringify({ ...JSON.parse(readFileSync(note, "utf8")), version: "0.1.0" }));
  expect(await refusal(box.json(["serve"]))).toMatchObject({
    message: expect.stringContaining("Postbook 0.1.0"),
    hint: expect.stringContaining("postbook serve --stop"),
  });
  expect((await box.json(["serve", "--stop"])).stopped).toBe(server.pid);
});
