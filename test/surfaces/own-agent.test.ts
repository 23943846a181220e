import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { refusal, sandbox } from "../support/sandbox.js";
import { claudeStandIn, hooksOf, payload } from "../support/stand-ins.js";

const said = (output) => output?.hookSpecificOutput?.additionalContext;
const nameIn = (output) => /You are (\S+) on Postbook/.exec(said(output))[1];

/** planner and tester have each had a conversation in the folder shop, and both have ended. */
async function morningAfter() {
  const box = sandbox();
  const cwd = box.repository("shop");
  const bus = await box.bus({ agents: ["alice"], cwd });
  const open = (options) => claudeStandIn(box, { cwd, ...options });
  const [planner, tester] = [await open(), await open()];
  for (const [name, claude] of Object.entries({ planner, tester })) {
    await claude.hook("SessionStart");
    await claude.shell("claim", name);
    await bus.profile({ agent: name, charter: `Charter of ${name}` });
  }
  await Promise.all([planner.kill(), tester.kill()]);
  const needs = async () => (await bus.overview()).needs;
  return { box, cwd, bus, alice: bus.as("alice"), open, planner, tester, needs };
}

test("a blank session is not woken, yields to the conversation that comes back, and is told, every time", async () => {
  const { bus, alice, open, planner, needs } = await morningAfter();
  for (const standIn of ["shop-3", "shop-4"]) {
    const blank = await open();
    expect(said(await blank.hook("SessionStart"))).toMatch(/You are planner.*inherited this name/s);
    const server = await blank.mcp();
    expect(await server.call("whoami")).toMatchObject({ agent: { name: "planner" }, inherited: true });
    await expect.poll(async () => (await bus.listSessions()).sessions[0].waker).toBe("socket");
    expect((await alice.send({ to: "planner", body: standIn })).recipients[0].obstacle).toBe("not_prompted");
    expect(await needs()).toMatchObject([{ agent: "planner", text: expect.stringContaining("typed prompt") }]);

    const resumed = await open({ id: planner.id });
    expect(said(await resumed.hook("SessionStart.resume"))).toMatch(/You are planner.*unread.*Charter of planner/s);
    await resumed.mcp();
    await expect.poll(() => resumed.received).toHaveLength(1);
    expect(blank.received).toEqual([]);
    expect(await server.call("inbox")).toMatchObject({ messages: [] });
    const told = await blank.hook("UserPromptSubmit");
    expect([nameIn(told), said(told)]).toEqual([standIn, expect.stringContaining("only inherited the name planner")]);
    expect(await blank.hook("PostToolBatch")).toBeUndefined();
    await Promise.all([blank.kill(), resumed.kill()]);
  }
  await bus.verify();
});

test("a typed prompt lets an inherited name be woken, and then a resume shares it and tells everyone", async () => {
  const { bus, alice, open, planner, needs } = await morningAfter();
  const heir = await open();
  await heir.hook("SessionStart");
  await heir.mcp();
  await heir.hook("UserPromptSubmit");
  await heir.hook("Stop");
  await alice.send({ to: "planner", body: "Hello" });
  await expect.poll(() => heir.received).toHaveLength(1);

  const resumed = await open({ id: planner.id });
  for (const told of [await resumed.hook("SessionStart.resume"), await heir.hook("UserPromptSubmit")])
    expect(said(told)).toMatch(/You are planner.*Another running session is also planner/s);
  expect((await bus.as("director").inbox()).messages).toMatchObject([{ subject: "Two sessions act as planner" }]);
  expect(await needs()).toMatchObject([{ kind: "conflict", agent: "planner" }]);
  await heir.shell("claim", "builder");
  expect(await needs()).toEqual([]);
});

test("the only agent of a folder is woken in its next session with no prompt", async () => {
  const box = sandbox();
  const cwd = box.repository("shop");
  const bus = await box.bus({ agents: ["alice"], cwd });
  const first = await claudeStandIn(box, { cwd });
  await first.hook("SessionStart");
  await first.kill();
  await bus.as("alice").send({ to: "shop", body: "Hello" });
  const second = await claudeStandIn(box, { cwd });
  await second.hook("SessionStart");
  await second.mcp();
  await expect.poll(() => second.received).toHaveLength(1);
});

test("each conversation keeps its agent when one program goes back and forth, also with no hook at the switch", async () => {
  const { open, planner, tester } = await morningAfter();
  const claude = await open({ id: planner.id });
  const names = [];
  for (const [{ id }, event] of [
    [planner, "SessionStart.resume"],
    [tester, "SessionStart.resume"],
    [planner, "UserPromptSubmit"],
    [tester, "UserPromptSubmit"],
  ]) {
    claude.id = id;
    names.push(nameIn(await claude.hook(event)));
  }
  expect(names).toEqual(["planner", "tester", "planner", "tester"]);
});

test("a resumed conversation that is new here, or whose name was taken by force, gets nobody else's", async () => {
  const { open, planner } = await morningAfter();
  expect(nameIn(await (await open()).hook("SessionStart.resume"))).toBe("shop-3");

  const [resumed, rival] = [await open({ id: planner.id }), await open()];
  await resumed.hook("SessionStart.resume");
  await rival.shell("claim", "planner", "--force");
  await resumed.kill();
  const again = await open({ id: planner.id });
  expect(said(await again.hook("SessionStart.resume"))).toMatch(/You are shop-4.*You are not planner/s);
});

test("a session that is started as a slot joins under another name, and the overview offers the binding", async () => {
  const { box, cwd, bus, open, needs } = await morningAfter();
  await bus.defineTeam({ name: "t", slots: [{ name: "lead", repo: cwd, charter: "Lead them" }] });
  for (let morning = 0; morning < 2; morning++) {
    const claude = await open({ env: { POSTBOOK_AGENT: "lead" } });
    const briefing = said(await claude.hook("SessionStart"));
    const server = await claude.mcp();
    expect(briefing).toMatch(/You are shop-3 on.*You are not lead/s);
    expect(briefing).not.toMatch(/Lead them|Charter of/);
    expect((await claude.shell("whoami")).agent.name).toBe("shop-3");
    const [{ command }] = await needs().then((all) => all.filter(({ kind }) => kind === "slot"));
    expect(await box.shell(command)).toMatchObject({ status: 0 });
    expect((await server.call("whoami")).agent.name).toBe("lead");
    expect(await needs()).toEqual([]);
    await claude.kill();
  }
});

test("a session whose POSTBOOK_AGENT cannot be a name is told so", async () => {
  const box = sandbox();
  const { hook } = hooksOf(box, "claude-code", { cwd: box.root, env: { POSTBOOK_AGENT: "My Lead" } });
  expect(said(await hook("SessionStart"))).toContain('"My Lead" is not a valid name');
});

test("under a daemon that cannot be asked, a cleared conversation gets its agent back with no force", async () => {
  const box = sandbox();
  const cwd = box.repository("shop");
  const bus = await box.bus({ agents: ["alice"], cwd });
  // It runs each line of its input as a hook, as Codex's daemon would.
  writeFileSync(join(cwd, "app-server"), 'while read -r line; do printf %s "$line" | postbook hook codex; echo; done');
  const daemon = box.start("sh", ["app-server"], { cwd });
  const hook = (name, id) => {
    daemon.stdin.write(`${payload("codex", name, { cwd, id })}\n`);
    let output = "";
    return new Promise((resolve) => {
      const hear = (text) => {
        output += text;
        if (!/(^|\n)\n$/.test(output)) return;
        daemon.stdout.off("data", hear);
        resolve(output.trim() && JSON.parse(output));
      };
      daemon.stdout.on("data", hear);
    });
  };
  const server = await box.mcp({ cwd });
  const call = (threadId, tool, input) => server.call(tool, input, { _meta: { threadId } });
  await hook("SessionStart", "old");
  await call("old", "reserve", { paths: ["a.ts"] });
  await hook("Stop", "old");
  await hook("SessionStart", "other");
  expect((await refusal(call("other", "whoami", { name: "shop" }))).code).toBe("name_taken");

  expect(said(await hook("SessionStart.clear", "new"))).toContain("you may have been shop. If so");
  await call("new", "whoami", { name: "shop" });
  expect((await call("new", "reserve", { paths: ["a.ts"] })).reservations).toHaveLength(1);
  expect((await bus.listSessions()).sessions.map(({ agent }) => agent).sort()).toEqual(["shop", "shop-2"]);
});

test("whoever is retired while a call waits for the lock gets nothing", async () => {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice", "bob"], cwd: box.repository("shop") });
  const { store } = bus.door.runtime;
  const commit = store.commit.bind(store);
  for (const call of [(bob) => bob.reserve({ paths: ["a"] }), (bob) => bob.request({ to: "alice", topic: "Why?" })]) {
    store.commit = async (decision) => {
      store.commit = commit;
      await bus.retire({ agents: ["bob"] });
      return commit(decision);
    };
    expect((await refusal(call(bus.as("bob")))).message).toBe("bob is retired.");
    await bus.restore({ agents: ["bob"] });
  }
  expect((await bus.as("alice").listReservations()).reservations).toEqual([]);
});
