import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createServer } from "node:tls";
import { expect, test } from "vitest";
import { recordsOf } from "../../src/events/record.js";
import { remoteOf } from "../../src/store/backends/open-store.js";
import { filesHolding } from "../support/files-holding.js";
import { describeWith } from "../support/needs.js";
import { refusal, sandbox } from "../support/sandbox.js";
import { serve } from "../support/server.js";
import { cableTo } from "./cable.js";
import { expectEachStoredOnce, startHub } from "./stage.js";

test("a hub that is killed in a burst, twice, loses and doubles nothing", async () => {
  const hub = await startHub();
  const account = await hub.account("sam");
  let server = Promise.resolve(hub.server);
  const restart = async (running) => {
    await running.stop("SIGKILL");
    return serve(hub.box, { host: "127.0.0.1", port: hub.port });
  };
  await expectEachStoredOnce([await account.join(), await account.join(), await account.join()], 40, (confirmed) => {
    if (confirmed % 45 === 0) server = server.then(restart);
    return server;
  });
  expect((await server).pid).not.toBe(hub.server.pid);
});

test("an account reaches its own log and no other", async () => {
  const hub = await startHub();
  const [sam, kim] = [await hub.account("sam"), await hub.account("kim")];
  await hub.box.bus({ agents: ["host"] });
  const { id } = await (await (await sam.join()).bus({ agents: ["alice", "bob"] }))
    .as("alice")
    .send({ to: "bob", body: "zqx" });
  const kims = await kim.join();
  await kims.bus({ agents: ["carol"] });
  const names = async ({ token }) =>
    (await hub.server.call(token, "GET /agents")).agents.map(({ name }) => name).sort();
  expect([await names(sam), await names(kim)]).toEqual([["alice", "bob"], ["carol"]]);
  expect((await refusal(kims.json(["inspect", id]))).code).toBe("not_found");
  expect([filesHolding(kims, "zqx"), filesHolding(hub.box, sam.token)]).toEqual([[], []]);
  expect((await hub.box.cli(["export"])).stdout).not.toContain("zqx");
});

test("no other credential stands in for an account's token, and a revoked one is one line", async () => {
  const hub = await startHub();
  const sam = await hub.account("sam");
  const box = await sam.join();
  const actor = await hub.box.json(["actor", "create", "ci"]);
  const statusOf = async (token) => (await hub.server.fetch(token, "GET /hub/pull?seq=0&revision=0")).status;
  const tokens = [sam.token, actor.token, hub.server.key, "pb_wrong", undefined];
  expect(await Promise.all(tokens.map(statusOf))).toEqual([200, 403, 403, 401, 401]);
  expect((await refusal(box.json(["login", actor.token]))).message).toContain("account's token");

  const { token } = await hub.box.json(["account", "rotate", "sam"]);
  expect((await box.cli(["agents"])).stderr).toMatch(/^[^\n]*refuses this machine's token[^\n]*login[^\n]*\n$/);
  expect((await box.cli(["agents"], { env: { POSTBOOK_TOKEN: token } })).status).toBe(0);
  expect((await box.cli(["login"], { input: `\ufeff${token}\r\n` })).status).toBe(0);
  await box.bus({ agents: ["zqx"] });
  await box.json(["logout"]);
  expect([filesHolding(box, token), filesHolding(box, "zqx")]).toEqual([[], []]);
  expect((await refusal(box.json(["agents"]))).code).toBe("unauthorized");
});

test("a client of the hub's own log starts nothing there, and cannot change its accounts", async () => {
  const hub = await startHub();
  const laptop = await hub.account("laptop", "--own-log");
  const box = await laptop.join();
  const bus = await box.bus();
  const touch = (on, name) => ({ name, command: ["touch", join(on.root, name)] });
  const launchOn = async (on, name) => {
    const local = await on.bus();
    await local.as("director", { cwd: on.root }).launch(touch(on, name));
  };
  await serve(box);
  await launchOn(box, "on-laptop");
  await launchOn(hub.box, "on-hub");
  await expect
    .poll(() => [join(box.root, "on-laptop"), join(hub.box.root, "on-hub")].map(existsSync))
    .toEqual([true, true]);
  await expect.poll(async () => (await bus.log({ type: "launch.started" })).events).toHaveLength(2);

  const { data } = (await bus.log({ type: "launch.requested" })).events.at(-1);
  const content = { command: touch(hub.box, "forged").command };
  const forged = { actor: "director", session: null, decide: () => [{ type: "launch.requested", data, content }] };
  await bus.door.runtime.commit(forged);
  await launchOn(hub.box, "later");
  await expect.poll(() => existsSync(join(hub.box.root, "later"))).toBe(true);
  expect(existsSync(join(hub.box.root, "forged"))).toBe(false);

  for (const route of ["POST /launch", "POST /harnesses/install", "GET /recordings", "POST /create-account"])
    expect((await hub.server.fetch(laptop.token, route)).status, route).toBe(403);
  const { log } = bus.door.runtime.store;
  const draft = { type: "account.created", data: { name: "more", hash: "0", log: "file" } };
  const records = recordsOf(log.chain([draft], { now: Date.now(), actor: "director", session: null }), log.head().hash);
  const remote = remoteOf({ url: hub.server.origin, tokens: { [hub.server.origin]: laptop.token } });
  expect((await refusal(remote.append(records, true))).message).toContain("cannot change the hub's accounts");
});

test("the hub refuses records whose hashes are wrong", async () => {
  const hub = await startHub();
  const [sam, kim] = [await hub.account("sam"), await hub.account("kim")];
  await (await sam.join()).bus({ agents: ["alice"] });
  const { records } = await hub.server.call(sam.token, "GET /hub/pull?seq=0&revision=0");
  const append = (list) => hub.server.call(kim.token, "POST /hub/append", { records: list });
  expect((await refusal(append(records.map((each) => ({ ...each, actor: "x" }))))).code).toBe("invalid_input");
  expect([await append(records), await append(records)]).toEqual([{ stored: true }, { stored: true }]);
  expect((await hub.server.call(kim.token, "GET /hub/pull?seq=0&revision=0")).records).toEqual(records);
});

test("a trial starts at first use, and after it only a subscription or an export is served", async () => {
  const hub = await startHub();
  const sam = await hub.account("sam");
  const configure = (name, value) => hub.box.json(["config", `hub.${name}`, value]);
  const entitlement = () => hub.server.call(sam.token, "GET /entitlement");
  expect(await entitlement()).toMatchObject({ state: "free", entitled: true });
  await configure("subscriptions", "true");
  await configure("upgrade_url", "https://example.com/pay");
  const box = await sam.join();
  expect(await entitlement()).toMatchObject({ state: "trial", trial_ends_at: null });
  await (await box.bus({ agents: ["alice", "bob"] })).as("alice").send({ to: "bob", body: "Mine" });
  expect((await box.cli(["backend", "status"])).stdout).toContain("sam, trial, 14 days left");
  expect((await hub.server.fetch(sam.token, "GET /agents")).headers.get("Postbook-Trial-Days-Left")).toBe("14");

  await configure("trial_days", "0");
  const asked = async () => {
    const response = await hub.server.fetch(sam.token, "GET /agents");
    return [response.status, (await response.json()).error?.reason];
  };
  expect(await asked()).toEqual([402, "trial_expired"]);
  expect((await box.cli(["agents"])).stderr).toMatch(/^[^\n]*trial[^\n]*https:\/\/example.com\/pay[^\n]*\n$/);
  expect((await (await sam.join()).cli(["export"])).stdout).toContain("Mine");
  expect(await (await hub.server.fetch(sam.token, "GET /export")).text()).toContain("Mine");

  await hub.box.json(["account", "subscription", "sam", "active"]);
  expect(await asked()).toEqual([200, undefined]);
  for (const status of ["past_due", "canceled"]) {
    await hub.server.call(hub.server.key, "POST /set-subscription", { name: "sam", status });
    expect(await asked()).toEqual([402, "subscription_inactive"]);
  }
  expect((await hub.server.fetch(sam.token, "POST /set-subscription", { name: "sam", status: "active" })).ok).toBe(
    false,
  );
  await box.json(["backend", "set", "sqlite"]);
  expect((await box.cli(["agents"])).status).toBe(0);
});

test("plain HTTP to another host is refused before anything is sent, and a hub always wants credentials", async () => {
  const box = sandbox();
  const refused = await refusal(box.json(["backend", "set", "http://hub.invalid"]));
  expect(refused).toMatchObject({ code: "forbidden", hint: expect.stringContaining("--allow-http") });
  const server = await serve(box, { host: "127.0.0.1", env: { POSTBOOK_TOKENS_REQUIRED: "false" } });
  expect((await server.fetch(undefined, "GET /agents")).status).toBe(401);
});

describeWith("openssl", ["openssl", "version"], "behind a TLS proxy", () => {
  test("a client needs a certificate that it trusts", async () => {
    const [hub, box] = [await startHub(), sandbox()];
    await box.shell(
      "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=hub -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert",
    );
    const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(box.root, name)));
    const url = `https://127.0.0.1:${(await cableTo(hub.port, createServer({ key, cert }))).port}`;
    expect((await refusal(box.json(["backend", "set", url]))).message).toMatch(/self.signed/);
    box.env.NODE_EXTRA_CA_CERTS = join(box.root, "cert");
    await box.json(["backend", "set", url]);
    expect(await box.json(["login", (await hub.account("sam")).token])).toMatchObject({ backend: "hub", events: 0 });
  });
});

test("a machine that joins a long log says how far it has come, and only that once", async () => {
  const hub = await startHub();
  const { token, join: machine } = await hub.account("sam");
  const alice = (await (await machine()).bus({ agents: ["alice"] })).as("alice");
  for (let key = 0; key < 5; key++) await alice.boardWrite({ key: `${key}`, value: "x ".repeat(500_000) });
  const late = sandbox();
  await late.json(["backend", "set", `http://127.0.0.1:${hub.port}`]);
  const said = (await late.cli(["login", token])).stderr + (await late.cli(["agents"])).stderr;
  expect(said).toMatch(/^(postbook: Catching up: \d+ of \d+ events\.\n){2,}$/);
  expect((await late.cli(["agents"])).stderr).toBe("");
});
