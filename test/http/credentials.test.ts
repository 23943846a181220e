import { existsSync, statSync } from "node:fs";
import { request as rawRequest } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { routeTo } from "../../src/api/http/operations.js";
import { ROUTES } from "../../src/api/http/routes.js";
import { query } from "../../src/operations/operation.js";
import { refusal, sandbox } from "../support/sandbox.js";
import { serve } from "../support/server.js";

async function served(env) {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice"] });
  const server = await serve(box, { env });
  const session = (await bus.registerSession({ name: "bob" })).token;
  const actor = (await bus.createActor({ name: "ci" })).token;
  return { box, bus, server, session, actor };
}

// Written out here, so that a change to the product's own table has to be made twice.
const PUBLIC = /^(authentication-status|openapi\.json|hook)/;
const ACTORS =
  /^(whoami|list_agents|send|reply|request|handoff|inbox|read|ack|wait|search|unread|list_threads|take|list_work|rotate_token|revoke_token|events)$/;
const SESSIONS =
  /^(set_status|reserve|release|list_(reservations|changes|conflicts|teams|sessions|roles|launches|workers|directions|contacts|sealed)|lookup|heartbeat|register_selfhost|(read|check)_sealed|sealed_status|check_files|board_\w+|backlog|log|inspect|export(_page)?)$/;
const TABLE = ROUTES.map(({ method, path, operation }) => ({
  method,
  path,
  name: operation?.name ?? path.slice(1),
  isRead: operation
    ? (operation.kind === "query" && !/list_tokens|list_accounts|read_sealed/.test(operation.name)) ||
      /^(wait|whoami|list_changes|list_conflicts)$/.test(operation.name)
    : /^\/(events|export)/.test(path),
}));

function expected(who, { name, isRead }, isOpen) {
  if (/^(hub\/|entitlement)/.test(name)) {
    const isKnown = /^(session|actor)$/.test(who) || who === (isOpen ? "missing" : "director");
    return isKnown ? 403 : 401;
  }
  if (PUBLIC.test(name) || (who === "director" && !isOpen) || (who === "missing" && isOpen && isRead)) return "let in";
  if (who === "session") return ACTORS.test(name) || SESSIONS.test(name) ? "let in" : 403;
  if (who === "actor") return ACTORS.test(name) || name === "launch_team" ? "let in" : 403;
  return 401;
}

test.each([
  ["strict", {}],
  ["with reads open", { POSTBOOK_TOKENS_REQUIRED: "false", POSTBOOK_DIRECTOR_KEY: "" }],
])("every route against every credential, %s", async (mode, env) => {
  const { bus, server, session, actor } = await served(env);
  const closed = (await bus.registerSession({ name: "gone" })).token;
  await bus.revokeToken({ as: "director", name: "gone" });
  const headers = {
    director: `Bearer ${server.key}`,
    session: `Bearer ${session}`,
    actor: `bearer ${actor}`,
    closed: `Bearer ${closed}`,
    missing: undefined,
    empty: "",
    "empty bearer": "Bearer ",
    wrong: "Bearer pb_wrong",
    "not ASCII": "Bearer clé-ÿ",
    basic: `Basic ${server.key}`,
  };
  const wrong = [];
  for (const [n, route] of TABLE.entries()) {
    // One actor would run into its rate limit.
    if (n === 100) headers.actor = `bearer ${(await bus.createActor({ name: "ci-2" })).token}`;
    for (const [who, authorization] of Object.entries(headers)) {
      // The unknown field is refused once the caller has been let in, so that nothing is changed.
      const path = `${route.path.replace(/:\w+/, "codex")}?unknown=1`;
      const response = await server.fetch(undefined, `${route.method.toUpperCase()} ${path}`, undefined, {
        headers: authorization === undefined ? {} : { authorization },
      });
      await response.body.cancel();
      const found =
        [200, 400].includes(response.status) || (response.status === 404 && route.path.includes(":"))
          ? "let in"
          : response.status;
      if (found !== expected(who, route, mode !== "strict"))
        wrong.push(`${route.method} ${route.path} as ${who}: ${found}`);
    }
  }
  expect([wrong, TABLE.length > 80]).toEqual([[], true]);
});

test("the director key is made once, kept private, rotated at once, and is no agent", async () => {
  const { box, server } = await served();
  expect(statSync(join(box.home, "director-key")).mode & 0o777).toBe(0o600);
  expect(await (await server.fetch(undefined, "GET /authentication-status")).text()).toBe(
    '{"director_key_configured":true}',
  );
  expect((await refusal(server.call(server.key, "POST /messages", { as: "alice", to: "bob", body: "Hi" }))).code).toBe(
    "forbidden",
  );
  expect((await box.json(["serve"])).url).toBe(server.url);
  expect((await box.shell("postbook claim eve && postbook serve; true")).stdout).not.toContain(server.key);
  expect((await box.json(["serve", "--rotate-key"])).url).not.toBe(server.url);
  expect((await server.fetch(server.key, "GET /agents")).status).toBe(401);
});

test("open reads make no key, warn, and mark nothing", async () => {
  const { box, bus, server } = await served({ POSTBOOK_TOKENS_REQUIRED: "false" });
  await bus.as("alice").send({ to: "director", body: "Hi" });
  expect(await server.call(undefined, "POST /inbox", {})).toMatchObject({ messages: [{ body: "Hi" }], unread: 1 });
  expect(await server.call(undefined, "GET /authentication-status")).toEqual({ director_key_configured: false });
  await server.stop();
  expect([await server.stderr, existsSync(join(box.home, "director-key"))]).toEqual([
    expect.stringContaining("Warning"),
    false,
  ]);
});

test("a token is shown once, stored hashed, decides the sender, and can be rotated and revoked", async () => {
  const { box, bus, server, session } = await served();
  const once = { headers: { "Idempotency-Key": "k" } };
  const { token } = await server.call(server.key, "POST /actors", { name: "pager" }, once);
  expect(await server.call(server.key, "POST /actors", { name: "pager" }, once)).toEqual({
    name: "pager",
    duplicate: true,
  });
  await server.call(token, "POST /messages", { to: "bob", body: "Disk is full" });
  expect((await server.call(session, "GET /inbox")).messages).toMatchObject([{ from: "pager", from_kind: "external" }]);
  expect((await refusal(server.call(session, "POST /messages", { as: "alice", to: "bob", body: "Hi" }))).code).toBe(
    "forbidden",
  );
  expect((await refusal(box.json(["inbox", "--as", "pager"]))).code).toBe("forbidden");
  expect((await box.cli(["export"])).stdout).not.toContain(token);

  const rotated = (await server.call(token, "POST /rotate-token", {})).token;
  const statuses = () =>
    Promise.all([token, rotated].map(async (each) => (await server.fetch(each, "GET /whoami")).status));
  expect(await statuses()).toEqual([401, 200]);
  expect((await refusal(server.call(session, "POST /revoke-token", { name: "pager" }))).code).toBe("forbidden");
  await box.json(["token", "revoke", "pager"]);
  expect(await statuses()).toEqual([401, 401]);

  await bus.defineTeam({ name: "t", slots: [{ name: "planner" }] });
  for (const name of ["planner", "pager"])
    expect((await server.fetch(server.key, "POST /sessions", { name, force: true })).status).toBe(403);
  expect((await server.fetch(session, "POST /whoami", { name: "planner" })).status).toBe(403);
});

test("an actor asks, long-polls, sees only its own threads, and is rate-limited", async () => {
  const { bus, server, actor } = await served();
  const secret = await bus.as("alice").send({ to: "bob", body: "A private word" });
  await bus.as("alice").boardWrite({ key: "k", value: "private", scope: "global" });
  const { id } = await server.call(actor, "POST /request", { to: "alice", topic: "Is it green?" });
  const waiting = server.call(actor, `GET /requests/${id}/wait?timeout_s=60`);
  await bus.as("alice").reply({ id, body: "Yes" });
  expect((await waiting).request.status).toBe("answered");
  expect((await server.fetch(actor, `GET /messages/${secret.id}`)).status).toBe(404);
  expect((await server.call(actor, "GET /search?query=private")).results).toEqual([]);
  expect((await server.fetch(actor, "GET /wait?keys=k&scope=global")).status).toBe(403);
  expect((await server.fetch(actor, "POST /messages", { to: "all", global: true, body: "Hi" })).status).toBe(403);

  const responses = await Promise.all(Array.from({ length: 130 }, () => server.fetch(actor, "GET /unread")));
  const limited = responses.filter(({ status }) => status === 429);
  expect([limited.length > 0, Number(limited[0].headers.get("retry-after")) > 0]).toEqual([true, true]);
  expect((await server.fetch(server.key, "GET /agents")).status).toBe(200);
});

test("a foreign Host or Origin is refused, whatever the credential", async () => {
  const { server } = await served();
  const status = (headers, path = "/api/v1/agents") =>
    new Promise((resolve) =>
      rawRequest(server.origin + path, { headers: { authorization: `Bearer ${server.key}`, ...headers } }, (response) =>
        resolve(response.resume().statusCode),
      ).end(),
    );
  const foreign = [
    { host: "example.com" },
    { host: "127.0.0.1.example.com" },
    { origin: "https://example.com" },
    { origin: "null" },
    { origin: "http://127.0.0.1:1" },
  ];
  for (const headers of foreign)
    expect([await status(headers), await status(headers, "/"), await status(headers, "/mcp")]).toEqual([403, 403, 403]);
  expect([await status({ origin: server.origin }), await status({ host: "localhost:9000" })]).toEqual([200, 200]);
});

test("an operation that says nothing of who may call it is the director's alone", () => {
  const silent = query({ name: "silent", description: "", access: "anyone", fields: {}, run: () => ({}) });
  expect(routeTo(silent, "get", "/silent").roles).toEqual(["director"]);
});
