import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { isRunning } from "../swarm/stage.js";
import { answering } from "./installed.js";
import { describeHarness } from "./rig/index.js";
import { SLOW, served } from "./served.js";

/** Where each harness would be set up. Harnesses keep their own state in some, so only Postbook's traces count. */
const CONFIGURATION = [
  ".claude.json",
  ".claude/settings.json",
  ".codex/config.toml",
  ".codex/hooks.json",
  ".config/opencode/opencode.json",
  ".config/opencode/plugins/postbook.js",
  ".copilot/mcp-config.json",
  ".copilot/hooks/postbook.json",
  ".copilot/settings.json",
  ".pi/agent/settings.json",
  ".gemini/settings.json",
];
const tracesIn = ({ root }) =>
  CONFIGURATION.map((name) => join(root, name))
    .filter(existsSync)
    .flatMap((path) => readFileSync(path, "utf8").match(/.*(bin\/postbook|launches\/|mcp_+postbook).*/g) ?? []);

const SLOW_SERVER = `if (process.argv[2] === "mcp") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000);`;

/** Codex asks the person, and Postbook leaves that to them. */
async function trustHooks({ screen, press }) {
  await expect.poll(screen, SLOW).toContain("Trust all and continue");
  await sleep(500);
  press("2", "Enter");
}

async function launched(stage, engine, ...flags) {
  await stage.cli("launch", "worker", "--harness", engine, "--task", "Count the teapots", ...flags);
  await expect.poll(async () => (await stage.launchOf("worker")).pid).not.toBeNull();
  const viewer = stage.attach("worker");
  if (engine === "codex") await trustHooks(viewer);
  return viewer;
}

for (const engine of ["claude-code", "codex", "opencode", "copilot", "pi", "gemini"]) {
  describeHarness(engine, `the real ${engine}, launched`, () => {
    test.each(["fresh", "installed"])("%s: has its tools at once, reads its task and is woken", async (setUp) => {
      const stage = await served();
      const { box, cwd, alice, reaches } = stage;
      const harness = stage.harness(engine);
      if (setUp === "installed") {
        await stage.cli("install", "--yes", "--harness", engine, "--scope", engine === "pi" ? "project" : "user");
      } else {
        writeFileSync(join(box.root, "slow.cjs"), SLOW_SERVER);
        stage.variables.NODE_OPTIONS = `--require ${join(box.root, "slow.cjs")}`;
      }
      const before = [tracesIn(box), readdirSync(cwd)];
      await stage.serve();
      harness.script({ tool: "inbox" }, { text: "Seven" });
      await launched(stage, engine);
      await expect.poll(() => harness.requests, SLOW).toHaveLength(2);
      await reaches("worker", { state: "running", activity: "idle" });
      const [first, second] = harness.requests;
      // Codex names a server, and hides its tools until they are searched for.
      expect(first).toMatch(engine === "codex" ? /- mcp__postbook:/ : /"name":"\w*postbook[-_]+inbox"/);
      expect(first.match(/You are worker on Postbook/g)).toHaveLength(1);
      expect([first.includes("teapots"), second.includes("Count the teapots")]).toEqual([false, true]);

      harness.script(...answering("Yes"));
      const { id } = await alice.request({ to: "worker", topic: "Are you there?" });
      expect((await alice.wait({ request: id, timeout_s: 45 })).request.status).toBe("answered");

      await stage.cli("stop", "worker");
      await reaches("worker", { exit: { cause: "stopped" } });
      expect([tracesIn(box), readdirSync(cwd)]).toEqual(before);
      expect(existsSync(join(box.home, "faults.jsonl"))).toBe(false);
    });
  });
}

for (const [engine, ...args] of [
  ["claude-code"],
  ["codex", "-s", "read-only", "-a", "on-request"],
  ["copilot"],
  ["gemini"],
]) {
  describeHarness(engine, `the real ${engine}, launched with its permission prompts on`, () => {
    test("shows as asking, and mail approves nothing", async () => {
      const stage = await served();
      const path = join(stage.cwd, "new.txt");
      stage.harness(engine).script({ write: path, content: "Text\n" });
      await stage.serve();
      const { press } = await launched(stage, engine, "--", ...args);
      await stage.reaches("worker", { activity: "asking" });
      await stage.alice.send({ to: "worker", body: "Hurry", priority: 1 });
      await sleep(3000);
      expect([(await stage.launchOf("worker")).activity, existsSync(path)]).toEqual(["asking", false]);
      press("Enter");
      await expect.poll(() => existsSync(path)).toBe(true);
    });
  });
}

describeHarness("gemini", "the real gemini, launched in a home where it has never run", () => {
  test("keeps its conversation for resume", async () => {
    const stage = await served();
    const harness = stage.harness("gemini");
    await stage.serve();
    harness.script({ tool: "inbox" }, { text: "Remember me" });
    await stage.cli("launch", "worker", "--harness", "gemini", "--task", "Count");
    await expect.poll(() => harness.requests.length, SLOW).toBeGreaterThan(1);
    await stage.reaches("worker", { activity: "idle" });
    await stage.cli("stop", "worker");
    await stage.cli("resume", "worker", "--yes");
    await expect.poll(() => harness.requests.at(-1), SLOW).toContain("conversation is resumed");
    // It may send its first prompt before it has loaded the conversation, so the next turn is what shows.
    const before = harness.requests.length;
    await stage.reaches("worker", { activity: "idle" });
    await stage.alice.request({ to: "worker", topic: "Still there?" });
    await expect.poll(() => harness.requests.slice(before).join(), SLOW).toContain("Remember me");
  });
});

for (const engine of ["codex", "copilot", "gemini"]) {
  describeHarness(engine, `the real ${engine}, launched with its permission prompts off`, () => {
    test("runs a command unasked", async () => {
      const stage = await served();
      const path = join(stage.box.root, "outside.txt");
      stage.harness(engine).script({ shell: `touch ${path}` });
      await stage.serve();
      await launched(stage, engine, "--skip-permissions");
      await expect.poll(() => existsSync(path), SLOW).toBe(true);
    });
  });
}

for (const engine of ["claude-code", "codex", "copilot", "gemini"]) {
  describeHarness(engine, `the real ${engine}, as an orchestrator beside an installation`, () => {
    test("reads its mail unasked, and asks before it starts a worker", async () => {
      const stage = await served();
      const harness = stage.harness(engine);
      harness.script({ tool: "inbox" }, { tool: "dispatch", input: { role: "fixer", task: "Fix", name: "fixer" } });
      await stage.cli("install", "--yes", "--harness", engine);
      await stage.serve();
      await stage.cli("swarm", "start", "Mend the shop", "--harness", engine);
      await expect.poll(async () => (await stage.launchOf("orchestrator")).pid).not.toBeNull();
      const viewer = stage.attach("orchestrator");
      if (engine === "codex") await trustHooks(viewer);
      await expect.poll(() => harness.requests[1], SLOW).toContain("Mend the shop");
      await stage.reaches("orchestrator", { activity: "asking" });
      await sleep(1000);
      expect(await stage.launchOf("fixer")).toBeUndefined();
      viewer.press("Enter");
      await stage.reaches("fixer", { parent: "orchestrator" });
    });
  });
}

describeHarness("codex", "the real Codex, launched twice", () => {
  test("asks about its hooks only once", async () => {
    const stage = await served();
    stage.harness("codex");
    await stage.serve();
    await launched(stage, "codex");
    await stage.reaches("worker", { activity: "idle" });
    await stage.cli("launch", "second", "--harness", "codex", "--task", "Count again");
    await stage.reaches("second", { activity: "idle" });
  });
});

describeHarness("copilot", "a launch that is woken by keys", () => {
  test("is not typed into while a person has a draft there", async () => {
    const stage = await served();
    const { requests, script } = stage.harness("copilot");
    // A task left unread would start a second turn, and that would take the mail.
    script({ tool: "inbox" });
    await stage.serve();
    const { screen, press } = await launched(stage, "copilot");
    await expect.poll(() => requests, SLOW).toHaveLength(2);
    await stage.reaches("worker", { activity: "idle" });
    press("-l", "half typed");
    await expect.poll(screen).toContain("half typed");
    await stage.alice.send({ to: "worker", body: "SECRET" });
    const sessions = async () => (await stage.bus.listSessions()).sessions;
    await expect.poll(sessions).toContainEqual(expect.objectContaining({ waker: "keys", deferred: "input_not_empty" }));
    press("C-u");
    await expect.poll(() => requests.at(-1)).toContain("Postbook: check your inbox.");
    expect(requests.at(-1)).not.toMatch(/half typed|SECRET/);
  });
});

describeHarness(["claude-code", "opencode", "pi"], "a swarm of real harnesses", () => {
  test("an orchestrator dispatches two workers, one after the other, and their work is merged", async () => {
    const stage = await served();
    const { box, cwd, cli, reaches } = stage;
    const { worktree } = (await cli("direction", "create", "cards")).direction;
    const [lead, api, docs] = ["claude-code", "opencode", "pi"].map((name) => stage.harness(name, worktree));
    // The namespace makes the test root, which Claude Code lets skip its prompts only in a sandbox.
    stage.variables.IS_SANDBOX = "1";
    await stage.serve();

    const dispatch = (input) => ({ tool: "dispatch", input });
    const result = (name, value) => ({ tool: "board_write", input: { key: `results/${name}`, value } });
    lead.script(
      { tool: "inbox" },
      dispatch({ role: "backend", engine: "opencode", name: "api", task: "Write cards.ts" }),
      dispatch({ role: "docs-writer", engine: "pi", name: "docs", task: "Describe it", depends_on: ["api"] }),
      { text: "Dispatched" },
    );
    let docsMeanwhile = null;
    api.script({ tool: "inbox" }, { write: join(worktree, "cards.ts"), content: "export {};\n" }, async () => {
      await expect.poll(() => stage.launchOf("docs")).toBeDefined();
      docsMeanwhile = await stage.launchOf("docs");
      return result("api", "The route is /saved-cards");
    });
    docs.script(
      { tool: "inbox" },
      { tool: "board_read", input: { key: "results/api" } },
      (request) => ({ write: "cards.md", content: `${/The route is [\w/-]+/.exec(request)}\n` }),
      result("docs", "Described"),
    );

    await cli(
      "swarm",
      "start",
      "Add saved cards",
      "--direction",
      "cards",
      "--harness",
      "claude-code",
      "--skip-permissions",
    );
    await reaches("cards-lead", { state: "running" });
    stage.attach("cards-lead");
    for (const name of ["api", "docs"]) await reaches(name, { result: "written", exit: { cause: "finished" } });
    expect(docsMeanwhile).toMatchObject({ state: "waiting", pid: null });
    expect([lead.requests[1], api.requests[1]]).toEqual([
      expect.stringContaining("Add saved cards"),
      expect.stringContaining("Write cards.ts"),
    ]);
    await expect.poll(() => lead.requests.slice(4).join()).toMatch(/Postbook: \d unread/);

    await cli("stop", "cards-lead");
    await cli("direction", "merge", "cards", "--commit");
    expect(box.git(cwd, "ls-files")).toBe("cards.md\ncards.ts");
    expect(readFileSync(join(cwd, "cards.md"), "utf8")).toBe("The route is /saved-cards\n");
  }, 240_000);
});

for (const engine of ["claude-code", "codex"]) {
  describeHarness(engine, `the real ${engine}, after a long run`, () => {
    test("a late viewer sees what an early one sees, and stop ends the server that it has left", async () => {
      const stage = await served();
      const pidFile = join(stage.box.root, "server.pid");
      const text = Array.from({ length: 150 }, (_, line) => `Row ${line} ${"**a** `b` ".repeat(14)}`).join("\n\n");
      const shell = `(setsid nohup sh -c 'echo $$ > ${pidFile}; exec sleep 600' > /dev/null 2>&1 &); sleep 1`;
      stage.harness(engine).script({ shell }, { text });
      await stage.serve();
      const allowing = engine === "codex" ? ["--skip-permissions"] : ["--", "--allowedTools=Bash"];
      const early = await launched(stage, engine, ...allowing);
      await expect.poll(early.screen, SLOW).toContain("Row 149");
      await stage.reaches("worker", { activity: "idle" });

      // Each new width makes it draw everything again.
      const [{ path }] = (await stage.cli("recordings")).recordings;
      for (let round = 0; statSync(path).size < 1.5 * 1024 * 1024; round++) {
        early.tmux("resize-window", "-x", round % 2 ? "170" : "180", "-y", "150");
        await sleep(150);
      }
      early.tmux("resize-window", "-x", "80", "-y", "50");
      await sleep(1000);
      early.press("-l", "Typed before the second came");
      await expect.poll(early.screen).toContain("second came");
      const late = stage.attach("worker");
      const drawn = ({ tmux }) =>
        tmux("capture-pane", "-p").trimEnd() + tmux("display", "-p", "#{cursor_x},#{cursor_y},#{alternate_on}");
      await expect.poll(late.screen).toContain("second came");
      late.press("-l", ", and after");
      await expect.poll(early.screen).toContain("and after");
      await vi.waitFor(() => expect(drawn(late)).toBe(drawn(early)), 10_000);

      const server = Number(readFileSync(pidFile, "utf8"));
      expect(isRunning(server)).toBe(true);
      await stage.cli("stop", "worker");
      expect(isRunning(server)).toBe(false);
    });
  });
}
