import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { HANDOFF } from "../support/sandbox.js";
import { describeHarness } from "./rig/index.js";
import { SLOW, served } from "./served.js";

const TEAM = { planner: "pi", api: "claude-code", web: "codex", reviewer: "opencode" };

describeHarness(Object.values(TEAM), "a working day", () => {
  test("the overview names the three that need a person, and after a reboot the work is finished", {
    timeout: 480_000,
  }, async () => {
    const { box, cwd, stage, bus, cli, variables, serve, attach } = await served();
    const director = bus.as("director");
    const needs = async () =>
      (await bus.overview()).needs.toSorted((left, right) => left.agent.localeCompare(right.agent));
    const owedBy = async (name) => (await director.inbox({ of: name })).pending.find(({ to }) => to === name).id;
    const closing = (name) => async () => ({
      tool: "reply",
      input: { id: await owedBy(name), body: "Finished", outcome: "done" },
    });
    const accepting = (name) => async () => ({ tool: "ack", input: { ids: [await owedBy(name)] } });
    await cli("config", "stall.seconds", "3");
    const [models, terminals] = [{}, {}];
    for (const [name, harness] of Object.entries(TEAM)) {
      await box.json(["install", "--yes", "--writable-root", "--harness", harness], { cwd });
      models[name] = stage.harness(harness, { cwd });
      models[name].script({ tool: "whoami", input: { name } });
      terminals[name] = await models[name].open({
        args: harness === "pi" ? ["-e", join(box.home, "pi/postbook.js")] : [],
      });
      await terminals[name].prompt("Hello");
      await expect
        .poll(async () => (await bus.listSessions()).sessions.find(({ agent }) => agent === name), SLOW)
        .toMatchObject({ activity: "idle", waker: expect.any(String) });
    }

    const { planner, api, web, reviewer } = models;
    planner.script(
      accepting("planner"),
      { tool: "handoff", input: { to: ["api"], ...HANDOFF } },
      { tool: "handoff", input: { to: ["web"], ...HANDOFF } },
      { tool: "request", input: { to: ["reviewer"], topic: "Review the plan" } },
    );
    api.script(accepting("api"), { text: "Which database?" }, { text: "Postgres or SQLite?" });
    web.script(accepting("web"), { status: 400, message: "No such model" });
    reviewer.script({ tool: "inbox" }, { shell: "touch review.md" });
    const job = await director.handoff({ to: "planner", ...HANDOFF });
    const three = [
      { agent: "api", kind: "stalled", subject: "Postgres or SQLite?", waiting: ["planner"] },
      { agent: "reviewer", kind: "asking", subject: "bash: touch review.md", waiting: ["planner"] },
      { agent: "web", kind: "failed", subject: expect.stringContaining("No such model"), waiting: ["planner"] },
    ];
    await expect.poll(needs, { timeout: 90_000 }).toMatchObject(three);
    await sleep(8000);
    expect(await needs()).toMatchObject(three);
    const { messages } = await director.inbox({ of: "planner", all: true });
    expect(messages.filter(({ subject }) => subject === "api has stalled")).toHaveLength(1);

    for (const each of Object.values(terminals)) each.kill();
    await expect.poll(async () => (await needs()).map(({ kind }) => kind)).toEqual(Array(4).fill("orphaned"));
    for (const name of ["api", "web", "reviewer"]) models[name].script({ tool: "inbox" }, closing(name));
    planner.otherwise(async () => {
      const { pending, unread } = await director.inbox({ of: "planner" });
      return unread > 0 ? { tool: "inbox" } : pending.length === 1 ? closing("planner")() : { text: "Waiting" };
    });
    for (const model of Object.values(models)) Object.assign(variables, model.asDefault());
    await serve();
    const { conversations } = await cli("resume", "--yes");
    expect(conversations.map(({ agent, via, problem }) => [agent, via, problem]).sort()).toEqual(
      Object.keys(TEAM)
        .sort()
        .map((name) => [name, "launch", undefined]),
    );
    const screens = Object.fromEntries(Object.keys(TEAM).map((name) => [name, attach(name)]));
    await web.untilTrusted(screens.web);

    await expect.poll(needs, { timeout: 120_000 }).toMatchObject([{ kind: "mail", agent: "planner" }]);
    expect((await director.read({ id: job.id })).messages[0].status).toBe("done");
    expect(api.requests.at(-1)).toContain("Postgres or SQLite?");
    expect((await bus.listAgents()).agents.map(({ name }) => name).sort()).toEqual(
      ["alice", ...Object.keys(TEAM)].sort(),
    );
    await expect
      .poll(async () => (await bus.listSessions()).sessions.map(({ activity }) => activity))
      .toEqual(Array(4).fill("idle"));
    expect((await director.inbox()).messages).toMatchObject([{ from: "planner", type: "result" }]);
  });
});
