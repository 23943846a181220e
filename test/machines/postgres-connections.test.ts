import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freePort, sql } from "../../scripts/postgres.mjs";
import { describeWith } from "../support/needs.js";
import { refusal, sandbox } from "../support/sandbox.js";
import { describeWithPostgres, expectEachStoredOnce, machineOn, startPostgresWithTls } from "./stage.js";

/** The database `secret` takes only TLS. */
async function withTls(box) {
  const server = await startPostgresWithTls(box, "hostssl all all all trust\nhostnossl postgres all all trust\n");
  await sql(server.url(), "CREATE DATABASE secret");
  return {
    certificate: server.certificate,
    url: (query, host = "127.0.0.1") => `${server.url("secret").replace("127.0.0.1", host)}?${query}`,
  };
}

describeWithPostgres("connections to PostgreSQL", (newDatabase) => {
  test("each sslmode connects where psql does, says what is not checked, and prints no warning later", async () => {
    const box = sandbox();
    const { url, certificate } = await withTls(box);
    const trusting = { NODE_EXTRA_CA_CERTS: certificate };
    const outcome = async (target, env) => {
      const set = await box.cli(["backend", "set", target], { env });
      if (set.status !== 0) return set.stderr;
      const later = await box.cli(["verify"], { env, cwd: box.folder("elsewhere") });
      expect(later).toMatchObject({ status: 0, stderr: "" });
      return /not checked|not its name|not encrypted/.exec(set.stdout)?.[0] ?? "fine";
    };
    const REFUSED = expect.stringMatching(/TLS with the backend .* fails.*sslrootcert=FILE/);
    for (const [target, expected, env] of [
      [url(""), "fine"],
      [url("sslmode=require"), "not checked"],
      [url("sslmode=prefer"), "not checked"],
      [url("sslmode=require", "localhost"), "fine", trusting],
      [url("sslmode=verify-ca&sslrootcert=root.crt"), "not its name"],
      [url("sslmode=verify-full&sslrootcert=root.crt", "localhost"), "fine"],
      [url("sslrootcert=system", "localhost"), "fine", trusting],
      [url("sslrootcert=system", "localhost"), REFUSED],
      [url("sslmode=verify-full&sslrootcert=root.crt"), REFUSED],
      [url("sslmode=verify-ca"), REFUSED],
      [url("sslmode=require&sslrootcert=gone.crt"), expect.stringContaining("gone.crt cannot be read")],
      [url("sslmode=verify-full", "localhost"), "fine", { PGSSLROOTCERT: "root.crt" }],
      [url("sslmod=verify-full"), expect.stringContaining('no parameter "sslmod"')],
      [url("sslmode=requier"), expect.stringContaining("Choose from")],
    ]) {
      await box.cli(["backend", "set", "sqlite"]);
      expect([target, await outcome(target, env)]).toEqual([target, expected]);
    }
  });

  test("a string that was checked when it was set stays checked", async () => {
    const box = sandbox();
    const { url, certificate } = await withTls(box);
    await box.json(["backend", "set", url("sslmode=require", "localhost")], {
      env: { NODE_EXTRA_CA_CERTS: certificate },
    });
    expect((await refusal(box.json(["verify"]))).message).toMatch(/TLS with .* fails: self.signed/);
  });

  test("without TLS, prefer says so and require is refused", async () => {
    const [box, { url }] = [sandbox(), await newDatabase()];
    expect((await box.json(["backend", "set", `${url}?sslmode=prefer`])).note).toContain("not encrypted");
    expect((await box.json(["verify"])).head).toBeDefined();
    expect((await refusal(box.json(["backend", "set", `${url}?sslmode=require`]))).message).toContain(
      "does not support SSL",
    );
  });

  describeWith("PgBouncer", ["/usr/sbin/pgbouncer", "--version"], "behind PgBouncer in transaction mode", () => {
    test("machines share few connections, store each message once, and a wait ends", async () => {
      const [box, database, port] = [sandbox(), await newDatabase(), await freePort()];
      const config = join(box.root, "pgbouncer.ini");
      writeFileSync(
        config,
        `[databases]\n* = host=127.0.0.1 port=${database.port} user=postbook\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\n` +
          "unix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\nlog_connections = 0\n",
      );
      chmodSync(box.root, 0o755);
      box.start("/usr/sbin/pgbouncer", ["--quiet", ...(process.getuid() === 0 ? ["--user", "nobody"] : []), config]);
      const url = database.url.replace(`:${database.port}/`, `:${port}/`);
      await expect.poll(() => sql(url, "SELECT 1").catch(() => [])).toHaveLength(1);

      const machines = [await machineOn(url), await machineOn(url), await machineOn(url)];
      await expectEachStoredOnce(machines, 15, () => {});
      const waiting = machines[0].json(["--as", "writer0", "wait", "--timeout", "60"]);
      await machines[1].json(["--as", "writer1", "send", "writer0", "Hello"]);
      expect((await waiting).messages).toMatchObject([{ from: "writer1" }]);
    });
  });
});
