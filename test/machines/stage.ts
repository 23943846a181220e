import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { postgresProgram, sql, startPostgres } from "../../scripts/postgres.mjs";
import { describeWith } from "../support/needs.js";
import { racerIn } from "../support/racers.js";
import { sandbox } from "../support/sandbox.js";
import { serve } from "../support/server.js";

/** A new home that uses this backend. */
export async function machineOn(url, token = undefined) {
  const box = sandbox();
  await box.json(["backend", "set", url]);
  if (token) await box.json(["login", token]);
  return box;
}

/** Each backend has a `port`, and `join` gives a new machine on it, through another port if one is given. */
export async function startHub(box = sandbox()) {
  const server = await serve(box, { host: "127.0.0.1" });
  const port = Number(new URL(server.origin).port);
  const account = async (name, ...flags) => {
    const { token } = await box.json(["account", "create", name, ...flags]);
    return { token, port, join: (through = port) => machineOn(`http://127.0.0.1:${through}`, token) };
  };
  return { box, server, port, account };
}

/** It speaks TLS up to 1.2. Its certificate is self-signed, and for the name localhost. */
export async function startPostgresWithTls(box, loginRules) {
  const [key, certificate] = ["server.key", "root.crt"].map((name) => join(box.root, name));
  const options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost";
  execFileSync("openssl", [...options.split(" "), "-keyout", key, "-out", certificate], { stdio: "ignore" });
  const server = await startPostgres({
    settings: ["fsync=off", "ssl=on", "ssl_max_protocol_version=TLSv1.2"],
    files: { "server.key": readFileSync(key), "server.crt": readFileSync(certificate), "pg_hba.conf": loginRules },
  });
  onTestFinished(server.stop);
  return { ...server, certificate };
}

/** The suite gets a way to make a database, on one server for all its tests. */
export function describeWithPostgres(title, suite) {
  describeWith("PostgreSQL", [postgresProgram("postgres"), "--version"], title, () => {
    let server = {};
    beforeAll(async () => {
      server = await startPostgres({ settings: ["fsync=off"] });
    });
    afterAll(() => server.stop());
    suite(async (options = "") => {
      const name = `t${randomUUID().replaceAll("-", "")}`;
      await sql(server.url(), `CREATE DATABASE ${name} ${options}`);
      const { port } = server;
      const url = server.url(name);
      return { url, port, join: (through = port) => machineOn(url.replace(`:${port}/`, `:${through}/`)) };
    });
  });
}

export function describeOnEachBackend(suite) {
  describe("on a hub", () => suite(async () => (await startHub()).account("sam")));
  describeWithPostgres("on PostgreSQL", suite);
}

/** Each machine sends this many messages without a retry key, while `meanwhile` is told how many are confirmed. */
export async function expectEachStoredOnce(machines, count, meanwhile) {
  const names = machines.map((_, n) => `writer${n}`);
  const bus = await machines[0].bus({ agents: ["sink", ...names] });
  const confirmed = [];
  const faults = [];
  const burst = async (box, n) => {
    const call = racerIn(box, names[n]);
    for (let sent = 0; sent < count; ) {
      const { id, error } = await call("send", { to: "sink", body: `${n} ${sent}` });
      // One that could not begin may be repeated. One whose outcome is unknown would fail the test.
      if (error) expect(error.message).toMatch(/^The backend \S+ cannot be reached/);
      else faults.push(meanwhile(confirmed.push([id, `${n} ${sent++}`])));
    }
  };
  await Promise.all(machines.map(burst));
  await Promise.all(faults);

  const { events } = await bus.log({ type: "message.sent", limit: 1000 });
  expect(events.map(({ id, content }) => [id, content.body]).sort()).toEqual(confirmed.sort());
  const heads = await Promise.all(machines.map(async (box) => (await box.json(["verify"])).head));
  expect(heads).toEqual(machines.map(() => heads[0]));
}
