import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readChoice } from "../../src/store/backends/choice.js";
import { remoteOf } from "../../src/store/backends/open-store.js";
import { filesHolding } from "../support/files-holding.js";
import { countUp, racerIn } from "../support/racers.js";
import { fakeClock, refusal, sandbox } from "../support/sandbox.js";
import { claudeStandIn, hooksOf } from "../support/stand-ins.js";
import { cableTo } from "./cable.js";
import { describeOnEachBackend, expectEachStoredOnce } from "./stage.js";

const bodies = ({ messages }) => messages.map(({ body }) => body);

describeOnEachBackend((newBackend) => {
  async function machines(count) {
    const backend = await newBackend();
    return Promise.all(Array.from({ length: count }, () => backend.join()));
  }

  async function racers(count) {
    const boxes = await machines(count);
    const calls = [];
    for (const [n, box] of boxes.entries()) {
      const cwd = box.repository(`clone${n}`);
      box.git(cwd, "remote", "add", "origin", n % 2 ? "git@example.com:a/shop.git" : "https://example.com/a/shop");
      await box.bus({ agents: [`racer${n}`], cwd });
      calls.push(racerIn(box, `racer${n}`));
    }
    return { boxes, calls };
  }

  test("a send on one machine wakes an idle agent on another, also after a break", async () => {
    const backend = await newBackend();
    const cable = await cableTo(backend.port);
    const [here, there] = [await backend.join(), await backend.join(cable.port)];
    const bus = await here.bus({ agents: ["alice"] });
    const claude = await claudeStandIn(there, { cwd: there.repository("shop") });
    await claude.hook("SessionStart");
    const tools = await claude.mcp();
    await expect.poll(async () => (await bus.listSessions()).sessions[0]).toMatchObject({ waker: "socket" });

    const { id } = await bus.as("alice").request({ to: "shop", topic: "Which port?" });
    const answer = bus.as("alice").wait({ request: id, timeout_s: 60 });
    await expect.poll(() => claude.received).toHaveLength(1);
    await claude.hook("UserPromptSubmit");
    await tools.call("reply", { id: (await tools.call("inbox")).messages[0].id, body: "8080" });
    expect((await answer).request.status).toBe("answered");
    await claude.hook("Stop");

    cable.unplug();
    await bus.as("alice").send({ to: "shop", body: "While you were away" });
    cable.isPlugged = true;
    await expect.poll(() => claude.received).toHaveLength(2);
    expect(bodies(await tools.call("inbox"))).toEqual(["While you were away"]);
  });

  test("a read sees whatever another machine has had confirmed", async () => {
    const [here, there] = await machines(2);
    const [alice, bob] = [(await here.bus({ agents: ["alice", "bob"] })).as("alice"), (await there.bus()).as("bob")];
    for (let n = 0; n < 30; n++) {
      await alice.send({ to: "bob", body: `${n} \u0000 é 𝄞 \\ "` });
      expect(bodies(await bob.inbox())).toEqual([`${n} \u0000 é 𝄞 \\ "`]);
    }
  });

  test("four machines race for one reservation, and each round has one winner", async () => {
    const { calls } = await racers(4);
    for (let round = 0; round < 25; round++) {
      const outcomes = await Promise.all(calls.map((call) => call("reserve", { paths: ["src/a.ts"] })));
      expect(outcomes.map(({ error }) => error?.code ?? "won").sort()).toEqual([...Array(3).fill("reserved"), "won"]);
      await calls[outcomes.findIndex(({ error }) => !error)]("release");
    }
  });

  test("compare-and-set and retry keys hold across machines", async () => {
    const { boxes, calls } = await racers(3);
    await calls[0]("boardWrite", { key: "count", value: "0" });
    const refusals = await Promise.all(calls.map((call) => countUp(call, 15)));
    expect(new Set(refusals.flat())).toEqual(new Set(["version_conflict"]));
    expect(await calls[1]("boardRead", { key: "count" })).toMatchObject({ value: "45", version: 46 });

    const twins = boxes.map((box) => racerIn(box, "racer0"));
    for (let n = 0; n < 10; n++) {
      const sent = await Promise.all(
        twins.map((call) => call("send", { to: "racer1", body: "x", retry_key: `k${n}` })),
      );
      expect([new Set(sent.map(({ id }) => id)).size, sent.filter(({ duplicate }) => !duplicate).length]).toEqual([
        1, 1,
      ]);
    }
    expect(await calls[1]("unread")).toMatchObject({ unread: 10 });
  });

  test("lost answers and cut connections lose and double nothing", async () => {
    const backend = await newBackend();
    const cable = await cableTo(backend.port);
    const boxes = [await backend.join(), await backend.join(cable.port), await backend.join(cable.port)];
    let appends = 0;
    cable.dropsAnswer = (asked) => asked.includes("previous_hash") && ++appends % 4 === 0;
    await expectEachStoredOnce(boxes, 40, (confirmed) => confirmed % 17 === 0 && cable.cut());
    expect(appends).toBeGreaterThan(80);
  });

  test("a client that hangs in its turn is timed out", async () => {
    const [hung, other] = await machines(2);
    const bus = await other.bus({ agents: ["alice", "bob"] });
    const remote = remoteOf(readChoice(hung.home));
    const unlock = await remote.lockForAppend();
    await bus.as("alice").send({ to: "bob", body: "At last" });
    expect(bodies(await bus.as("bob").inbox())).toEqual(["At last"]);
    unlock();
    await remote.close();
  });

  test("redaction reaches a copy that was offline, and a new one never has the text", async () => {
    const backend = await newBackend();
    const [here, away] = [await backend.join(), await backend.join()];
    const bus = await here.bus({ agents: ["alice", "bob"] });
    const { id } = await bus.as("alice").send({ to: "bob", body: "zqxsecret" });
    await away.json(["inbox", "--as", "bob"]);
    await bus.redact({ id, reason: "A key" });
    expect(filesHolding(away, "zqx")).not.toEqual([]);

    for (const box of [away, here, await backend.join()]) {
      expect(bodies(await box.json(["read", id, "--as", "bob"]))).toEqual(["[erased]"]);
      expect([filesHolding(box, "zqx"), (await box.json(["verify"])).ok]).toEqual([[], true]);
    }
  });

  test("the copy can be deleted at any time", async () => {
    const [box] = await machines(1);
    const alice = (await box.bus({ agents: ["alice", "bob"] })).as("alice");
    await alice.send({ to: "bob", body: "Before" });
    rmSync((await box.json(["backend", "status"])).file);
    await box.json(["send", "bob", "Between", "--as", "alice"]);
    await alice.send({ to: "bob", body: "After" });
    expect(bodies(await box.json(["inbox", "--as", "bob"]))).toEqual(["Before", "Between", "After"]);
  });

  test("an unreachable backend is one line, hooks stay soft, and switching back works", async () => {
    const backend = await newBackend();
    const cable = await cableTo(backend.port);
    const box = await backend.join(cable.port);
    const { url } = readChoice(box.home);
    await box.cli(["backend", "set", "sqlite"]);
    await (await box.bus({ agents: ["alice", "bob"] })).as("alice").send({ to: "bob", body: "Local" });
    expect((await box.cli(["backend", "set", url])).stdout).toContain("local mail stays where it is");
    expect((await refusal(box.json(["inbox", "--as", "bob"]))).code).toBe("unknown_agent");
    expect(statSync(join(box.home, "backend.json")).mode & 0o777).toBe(0o600);

    cable.unplug();
    const failed = await box.cli(["send", "bob", "Lost?", "--as", "director"]);
    expect(failed).toMatchObject({ status: 1, stderr: expect.stringMatching(/^[^\n]*cannot be reached[^\n]*\n$/) });
    const said = [failed, await box.cli(["backend", "status"]), await box.cli(["doctor"])];
    expect(said.map(({ status }) => status)).toEqual([1, 1, 1]);
    expect(await hooksOf(box, "claude-code", { cwd: box.root }).hook("UserPromptSubmit")).toBeUndefined();
    expect(JSON.stringify(said)).not.toMatch(/secret-word|pb_/);
    expect(filesHolding(box, backend.token ?? "secret-word")).toEqual(["backend.json"]);

    await box.json(["backend", "set", "sqlite"]);
    expect(bodies(await box.json(["inbox", "--as", "bob"]))).toEqual(["Local"]);
  });

  test("a running MCP server follows a switch", async () => {
    const [box] = await machines(1);
    const { url } = readChoice(box.home);
    const tools = await box.mcp({ env: { POSTBOOK_AGENT: "alice" } });
    await tools.call("board_write", { key: "where", value: "shared" });
    await box.json(["backend", "set", "sqlite"]);
    await tools.call("board_write", { key: "where", value: "local" });
    expect((await box.json(["board", "read", "where", "--as", "alice"])).value).toBe("local");
    await box.json(["backend", "set", url]);
    expect((await tools.call("board_read", { key: "where" })).value).toBe("shared");
  });

  test("export and import move local mail to a backend, once", async () => {
    const [local, [box, other]] = [sandbox(), await machines(2)];
    const bus = await local.bus({ agents: ["alice", "bob"] });
    for (let n = 0; n < 5; n++) await bus.as("alice").send({ to: "bob", body: String(n).repeat(700_000) });
    await bus.redact({ id: (await bus.as("alice").send({ to: "bob", body: "Oops" })).id, reason: "Test" });
    const file = join(local.root, "mail.jsonl");
    await local.shell(`postbook export > ${file}`);
    await box.json(["import", file]);
    expect((await other.json(["verify"])).head).toEqual((await bus.verify()).head);

    await other.json(["send", "bob", "More", "--as", "alice"]);
    expect((await refusal(box.json(["import", file]))).message).toContain("cannot be merged");
    expect(readdirSync(box.home).filter((name) => name.includes("import"))).toEqual([]);
  });

  test("a session on another machine is online while its heartbeat lasts", async () => {
    const [here, there] = await machines(2);
    await (await there.mcp({ cwd: there.repository("shop") })).call("whoami");
    const clock = fakeClock(new Date().toISOString());
    const bus = await here.bus({ clock });
    const shop = async () => (await bus.as("director").listAgents()).agents.find(({ name }) => name === "shop");
    expect(await shop()).toMatchObject({ online: true });
    clock.advance(600);
    expect(await shop()).toMatchObject({ online: false, liveness: "unknown" });
  });
});
