import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sql } from "../../scripts/postgres.mjs";
import { refusal, sandbox } from "../support/sandbox.js";
import { describeWithPostgres, startPostgresWithTls } from "./stage.js";

/** Each role is named after the way in which it logs in. Its password is `a+b`. */
async function withRoles() {
  const box = sandbox();
  const rules = ["scram scram-sha-256", "clear password", "all trust"].map((rule) => rule.replace(" ", " all "));
  const server = await startPostgresWithTls(box, rules.map((rule) => `host all ${rule}\n`).join(""));
  for (const role of ["scram", "clear", "trusted"])
    await sql(server.url(), `CREATE ROLE ${role} LOGIN SUPERUSER PASSWORD 'a+b'`);
  return { box, server, url: (login, rest = "/postgres") => `postgres://${login}@127.0.0.1:${server.port}${rest}` };
}

/** As an earlier release's `backend set` did. */
function storeAsTyped(box, url) {
  writeFileSync(join(box.folder(".postbook"), "backend.json"), JSON.stringify({ url }));
}

const hasLog = async (url) => (await sql(url, "SELECT FROM pg_namespace WHERE nspname = 'postbook'")).length === 1;

describeWithPostgres("PostgreSQL's connection strings", (newDatabase) => {
  test("a role that cannot read the log is not switched to, and one that cannot write is told so", async () => {
    const [box, database] = [sandbox(), await newDatabase()];
    expect((await (await database.join()).json(["backend", "set", database.url])).note).not.toContain("not write");
    await sql(database.url, "CREATE ROLE guest LOGIN");
    const set = () => box.json(["backend", "set", database.url.replace("postbook:", "guest:")]);
    expect(await refusal(set())).toMatchObject({ code: "unauthorized", hint: expect.stringContaining("grant") });
    expect((await box.json(["backend", "status"])).backend).toBe("sqlite");
    await sql(
      database.url,
      "GRANT USAGE ON SCHEMA postbook TO guest; GRANT SELECT ON ALL TABLES IN SCHEMA postbook TO guest",
    );
    expect((await set()).note).toContain("not write");
  });

  test("what a string asks for safety is enforced or refused", async () => {
    const { box, url } = await withRoles();
    for (const [role, query, expected, env] of [
      ["scram", "sslmode=require&channel_binding=require", "works"],
      ["scram", "channel_binding=require", "works"],
      ["scram", "sslmode=disable&channel_binding=require", "channel_binding=require"],
      ["trusted", "sslmode=require&channel_binding=require", "channel_binding=require"],
      ["clear", "channel_binding=require", "channel_binding=require"],
      ["trusted", "", "channel_binding=require", { PGCHANNELBINDING: "require" }],
      ["scram", "channel_binding=requier", "Choose from"],
      ["scram", "require_auth=md5,scram-sha-256", "works"],
      ["clear", "require_auth=!password", "require_auth=!password"],
      ["trusted", "require_auth=scram-sha-256", "require_auth=scram-sha-256"],
      ["trusted", "sslmode=require&ssl_min_protocol_version=TLSv1.3", "protocol version"],
      ["trusted", "gssencmode=require", "cannot enforce gssencmode"],
      ["trusted", "sslcrl=revoked.pem", "cannot enforce sslcrl"],
      ["trusted", "gssencmode=disable&pgbouncer=true", "works"],
    ]) {
      const { status, stderr } = await box.cli(["backend", "set", url(`${role}:a+b`, `/postgres?${query}`)], { env });
      expect(status === 0 ? "works" : stderr, `${role} ${query}`).toContain(expected);
    }
  });

  test("channel binding is required of every later connection, unless an earlier release stored the string", async () => {
    const { box, server, url } = await withRoles();
    const typed = url("scram:a+b", "/postgres?channel_binding=require");
    await box.json(["backend", "set", typed]);
    await sql(
      server.url(),
      "DO $$ BEGIN EXECUTE format('COPY (SELECT ''host all all all trust'') TO %L', current_setting('hba_file')); END $$; SELECT pg_reload_conf()",
    );
    await expect.poll(async () => (await box.cli(["verify"])).stderr).toContain("channel_binding=require");
    storeAsTyped(box, typed);
    expect(await box.cli(["verify"])).toMatchObject({ status: 0 });
  });

  test("the database and the password are read as psql reads them, and a stored string as before", async () => {
    const { box, server, url } = await withRoles();
    for (const name of ["a+b#c", "named", "variable", "scram", "x%23"])
      await sql(server.url(), `CREATE DATABASE "${name}"`);
    for (const [typed, name, env] of [
      [url("scram", "/a+b%23c?password=a+b"), "a+b%23c"],
      [url("scram:a+b", "?dbname=named"), "named"],
      [url("scram:a+b", ""), "variable", { PGDATABASE: "variable" }],
    ]) {
      await box.json(["backend", "set", typed], { env });
      expect(await box.json(["backend", "status"])).toMatchObject({ url: url("scram", `/${name}`), events: 0 });
    }
    expect([await hasLog(server.url("named")), await hasLog(server.url("scram"))]).toEqual([true, false]);

    await sql(server.url(), "ALTER ROLE scram PASSWORD 'a b'");
    for (const [database, stored] of [
      ["scram", "?dbname=postgres&password=a+b"],
      ["x%2523", "/x%23?password=a+b"],
    ]) {
      await box.json(["backend", "set", server.url(database)]);
      storeAsTyped(box, url("scram", stored));
      expect(await box.cli(["verify"]), stored).toMatchObject({ status: 0 });
    }
  });

  test("a password in a variable is not stored, which is said, and one in ~/.pgpass is used quietly", async () => {
    const { box, url } = await withRoles();
    for (const role of ["scram", "clear"]) {
      const set = await box.json(["backend", "set", url(role)], { env: { PGPASSWORD: "a+b" } });
      expect(set.note).toContain("PGPASSWORD is not stored");
      expect(await refusal(box.json(["agents"]))).toMatchObject({
        code: "unauthorized",
        message: expect.stringContaining("asks for a password"),
        hint: expect.stringContaining("~/.pgpass"),
      });
    }
    writeFileSync(join(box.root, ".pgpass"), "127.0.0.1:*:postgres:clear:a+b\n", { mode: 0o600 });
    expect(await box.cli(["inbox", "--as", "director"])).toMatchObject({ status: 0, stderr: "" });
  });
});
