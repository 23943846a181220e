import { expect, onTestFinished, test } from "vitest";
import { sql, startPostgres } from "../../scripts/postgres.mjs";
import { refusal, sandbox } from "../support/sandbox.js";
import { describeWithPostgres, expectEachStoredOnce, machineOn, startHub } from "./stage.js";

describeWithPostgres("the log on PostgreSQL", (newDatabase) => {
  async function withMail() {
    const database = await newDatabase();
    const box = await database.join();
    const bus = await box.bus({ agents: ["alice", "bob"] });
    const { id } = await bus.as("alice").send({ to: "bob", body: "First" });
    return { ...database, box, bus, id };
  }
  const unguarded = (url, statement) => sql(url, `SET session_replication_role = replica; ${statement}`);

  test("events can only be appended, and contents only erased", async () => {
    const { url, bus, id } = await withMail();
    for (const statement of [
      "UPDATE postbook.events SET actor = 'x'",
      "DELETE FROM postbook.events",
      "TRUNCATE postbook.events",
      "DELETE FROM postbook.contents",
      "UPDATE postbook.contents SET bytes = 'x'",
      "INSERT INTO postbook.events VALUES (99, 'x', 'x', 1, 'x', 'x', NULL, NULL, '{}', NULL, 'x', 'x')",
    ])
      expect((await refusal(sql(url, statement))).message, statement).toContain("immutable");
    const holding = () => sql(url, "SELECT FROM postbook.contents WHERE position('First' IN bytes) > 0");
    expect(await holding()).toHaveLength(1);
    await bus.redact({ id, reason: "Test" });
    expect(await holding()).toHaveLength(0);
  });

  test("verify reads the database again, and finds a change that the copy does not have", async () => {
    const { url, bus } = await withMail();
    await unguarded(url, `UPDATE postbook.contents SET bytes = '{"body":"Other"}'`);
    expect((await refusal(bus.verify())).code).toBe("store_damaged");
  });

  test("a restored database is noticed, also once it has grown again, and never merged", async () => {
    const { url, box, join } = await withMail();
    await unguarded(
      url,
      "DELETE FROM postbook.contents; DELETE FROM postbook.events WHERE seq = (SELECT max(seq) FROM postbook.events)",
    );
    const send = (on, body) => on.json(["send", "bob", body, "--as", "alice"]);
    expect(await refusal(send(box, "Second"))).toMatchObject({
      code: "store_diverged",
      message: expect.stringContaining("it ends at"),
    });
    const other = await join();
    for (const body of ["Other", "Another"]) await send(other, body);
    expect((await refusal(send(box, "Second"))).message).toMatch(/event \d+ differs/);

    const [, aside] = /POSTBOOK_HOME=~?(\S+)/.exec((await box.cli(["backend", "reset"])).stdout);
    const inbox = async (env) => (await box.json(["inbox", "--as", "bob"], { env })).messages.map(({ body }) => body);
    expect([await inbox(), await inbox({ POSTBOOK_HOME: box.root + aside })]).toEqual([
      ["Other", "Another"],
      ["First"],
    ]);
  });

  test("a database that cannot be used is not switched to, and its password is not repeated", async () => {
    const box = sandbox();
    const { url } = await newDatabase("ENCODING LATIN1 TEMPLATE template0");
    const refusals = [];
    for (const typed of [url, `${url}x`, url.replace("secret-word", "secret-word/#")])
      refusals.push(await refusal(box.json(["backend", "set", typed])));
    expect(refusals.map(({ code }) => code)).toEqual(["invalid_input", "unauthorized", "invalid_input"]);
    expect(JSON.stringify(refusals)).not.toContain("secret-word");
    expect((await box.json(["backend", "status"])).backend).toBe("sqlite");
  });

  test("failover to the synchronous standby loses and doubles nothing", async () => {
    const primary = await startPostgres({ settings: ["synchronous_standby_names=*"] });
    onTestFinished(primary.stop);
    const standby = await startPostgres({ standbyOf: primary });
    onTestFinished(standby.stop);
    const url = primary.url().replace(/\/postgres$/, `,127.0.0.1:${standby.port}/postgres`);
    const boxes = [await machineOn(url), await machineOn(url), await machineOn(url)];
    await expectEachStoredOnce(boxes, 40, async (confirmed) => {
      if (confirmed === 50) await primary.stop().then(() => sql(standby.url(), "SELECT pg_promote()"));
    });
    expect(await sql(standby.url(), "SELECT FROM postbook.events WHERE type = 'message.sent'")).toHaveLength(120);
  });

  test("two hubs on one database serve the same accounts, which may be in another database", async () => {
    const [first, second] = [await newDatabase(), await newDatabase()];
    const hubs = [await startHub(await first.join()), await startHub(await first.join())];
    for (const { box } of hubs) await box.json(["account", "database", "second", second.url]);
    const { token, join } = await hubs[0].account("sam", "--database", "second");
    await expectEachStoredOnce([await join(), await join(hubs[1].port)], 20, () => {});
    const logsIn = async ({ url }) => (await sql(url, "SELECT FROM pg_tables WHERE tablename = 'events'")).length;
    expect([await logsIn(first), await logsIn(second)]).toEqual([1, 2]);

    await hubs[0].box.json(["account", "revoke", "sam"]);
    expect((await hubs[1].server.fetch(token, "GET /entitlement")).status).toBe(401);
  });
});
