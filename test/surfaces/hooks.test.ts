import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { refusal, sandbox } from "../support/sandbox.js";
import { claudeStandIn, codexCommand, hooksOf, payload } from "../support/stand-ins.js";

async function shop() {
  const box = sandbox();
  const cwd = box.repository("shop");
  const bus = await box.bus({ agents: ["alice"], cwd });
  codexCommand(box);
  // A waker that a hook has started ends with its session, which here is the test's own process.
  onTestFinished(async () => {
    for (const { value } of box.database().prepare("SELECT value FROM presence WHERE name = 'waker'").all()) {
      const waker = JSON.parse(value);
      if (waker?.path === "queue") await box.shell(`kill -- -$(ps -o pgid= -p ${waker.process.pid} | tr -d ' ')`);
    }
  });
  return { box, cwd, bus, alice: bus.as("alice") };
}

const said = (output) => output?.hookSpecificOutput?.additionalContext ?? output?.additionalContext;
const nameIn = (output) => /You are (\S+) on Postbook/.exec(said(output))[1];

test.each([
  ["claude-code", "SessionStart", "UserPromptSubmit", "PostToolBatch", "Stop"],
  ["codex", "SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"],
  ["copilot", "sessionStart", "userPromptSubmitted", "postToolUse.edit", "agentStop"],
  ["gemini", "SessionStart", "BeforeAgent", "AfterTool.replace", "AfterAgent"],
])(
  "%s is briefed, hears of mail once and without its words, and goes on once",
  async (harness, start, prompt, tool, stop) => {
    const { box, cwd, bus, alice } = await shop();
    const { hook } = hooksOf(box, harness, { cwd, env: { POSTBOOK_AGENT: "bob" } });
    await bus.register("bob", { cwd });
    await bus.as("director").profile({ agent: "bob", role: "reviewer", charter: "Never push." });
    expect(said(await hook(start))).toMatch(/You are bob.*reviewer.*Never push\./s);
    expect(await hook(prompt)).toBeUndefined();

    const { id } = await alice.send({ to: "bob", subject: "SECRET", body: "SECRET" });
    expect(said(await hook(tool))).toMatch(/^Postbook: 1 unread message from alice\. Read/);
    expect(await hook(tool)).toBeUndefined();
    expect((await alice.read({ id })).messages[0].receipts).toMatchObject([
      { notified_at: expect.any(String), read_at: null },
    ]);
    await alice.send({ to: "bob", body: "SECRET", priority: 1 });
    expect(said(await hook(prompt))).toMatch(/2 unread.*1 urgent.*now/);

    const { systemMessage, ...forModel } = await hook(stop);
    expect(forModel).toEqual({ decision: "block", reason: expect.not.stringContaining("SECRET") });
    expect(systemMessage).toBe(
      harness === "copilot" ? undefined : "Postbook: note from alice · note from alice: SECRET",
    );
    expect(await hook(stop)).toBeUndefined();
    await alice.send({ to: "repo:.", body: "An ordinary broadcast" });
    expect(await hook(stop)).toBeUndefined();
    expect(said(await hook(prompt))).toContain("3 unread");
  },
);

test.each([
  ["claude-code", "PreToolUse", "b.txt", (output) => output.hookSpecificOutput.permissionDecisionReason],
  ["codex", "PreToolUse", "a.txt", (output) => output.hookSpecificOutput.permissionDecisionReason],
  ["copilot", "preToolUse.apply_patch", "c.txt", (output) => output.permissionDecisionReason],
  ["gemini", "BeforeTool.replace", "b.txt", (output) => output.reason],
])("%s is denied a reserved edit, with the reason", async (harness, event, file, reasonOf) => {
  const { box, cwd, bus, alice } = await shop();
  const { hook } = hooksOf(box, harness, { cwd });
  await alice.reserve({ paths: ["other.txt"] });
  expect(await hook(event)).toBeUndefined();
  await alice.reserve({ paths: [file], reason: "Token refresh" });
  expect(reasonOf(await hook(event))).toContain(`${file}: alice holds ${file} for "Token refresh"`);
  expect((await bus.log({ type: "guard" })).events).toMatchObject([{ summary: `edit of ${file}` }]);

  const { tool_input, toolArgs } = JSON.parse(payload(harness, event, { cwd }));
  const asText = { tool_input: JSON.stringify(tool_input), toolArgs: JSON.stringify(toolArgs) };
  expect(reasonOf(await hook(event, asText))).toContain(`${file}: alice holds ${file}`);
});

test("an edit is judged where the file lies, and only warned of across worktrees", async () => {
  const { box, cwd, alice } = await shop();
  const side = join(box.root, "side");
  box.git(cwd, "worktree", "add", "--quiet", side);
  await alice.reserve({ paths: ["b.txt", "new"] });
  const { hook } = hooksOf(box, "claude-code", { cwd: side });
  expect(await hook("PreToolUse")).toEqual({
    hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext: expect.stringContaining("another worktree") },
  });
  const reaching = await hook("PreToolUse", { tool_input: { file_path: join(cwd, "new/deep/x.ts") } });
  expect(reaching.hookSpecificOutput.permissionDecision).toBe("deny");
  symlinkSync(join(cwd, "new/deep/x.ts"), join(box.root, "dangling"));
  expect(await hook("PreToolUse", { tool_input: { file_path: join(box.root, "dangling") } })).toEqual(reaching);
  const endless = await hook("PreToolUse", { tool_input: { file_path: join(cwd, "x".repeat(100_000)) } });
  expect(endless.hookSpecificOutput.permissionDecisionReason).toContain("over the limit of 4096 characters");
});

test("Claude Code's hook, server and shell are one agent through clear, compaction and resume, beside another", async () => {
  const { box, cwd, alice } = await shop();
  const [first, second] = [await claudeStandIn(box, { cwd }), await claudeStandIn(box, { cwd })];
  expect([nameIn(await first.hook("SessionStart")), nameIn(await second.hook("SessionStart"))]).toEqual([
    "shop",
    "shop-2",
  ]);
  const server = await second.mcp();
  await second.shell("claim", "bob");
  await second.hook("SessionEnd.clear");
  second.id = "after-clear";
  expect(nameIn(await second.hook("SessionStart.clear"))).toBe("bob");
  expect(nameIn(await second.hook("SessionStart.compact"))).toBe("bob");
  expect((await server.call("whoami")).agent).toMatchObject({ name: "bob", harness: "claude-code" });
  expect((await refusal(second.shell("inbox", "--as", "director"))).code).toBe("forbidden");

  await Promise.all([first.kill(), second.kill(), server.close()]);
  await alice.send({ to: "shop", body: "While you were away" });
  const resumed = await claudeStandIn(box, { cwd, id: first.id });
  expect(said(await resumed.hook("SessionStart.resume"))).toMatch(/You are shop on.*1 unread/s);
  const { stdout } = await box.cli(["statusline"], { cwd, env: resumed.env });
  expect(stdout).toBe("✉ shop · 1 unread\n");
});

test("Codex is known by its session id alone, and the nearest harness wins", async () => {
  const { box, cwd } = await shop();
  const [one, two] = [hooksOf(box, "codex", { cwd }), hooksOf(box, "codex", { cwd })];
  await one.hook("SessionStart");
  await two.hook("SessionStart");
  const server = await box.mcp({ cwd });
  const whoIs = async (_meta) => (await server.call("whoami", {}, { _meta })).agent.name;
  expect([await whoIs({ sessionId: two.id, threadId: "subagent" }), await whoIs({ threadId: one.id })]).toEqual([
    "shop-2",
    "shop",
  ]);

  const claude = await claudeStandIn(box, { cwd });
  const claudeName = nameIn(await claude.hook("SessionStart"));
  const assignments = (env) =>
    Object.entries(env)
      .map((pair) => pair.join("="))
      .join(" ");
  const codexShell = { CODEX_THREAD_ID: one.id };
  // The inner harness is no system program, whose variables macOS would hide.
  const harness = `require("child_process").execSync(process.argv[1], { stdio: "inherit" })`;
  const nested = async (outer, inner) => {
    const line = `node -e '${harness}' '${assignments(inner)} postbook whoami --json'`;
    return JSON.parse((await box.shell(line, { cwd, env: outer })).stdout).agent.name;
  };
  expect(await nested({ ...claude.env, POSTBOOK_AGENT: "leaked" }, codexShell)).toBe("shop");
  expect(await nested(codexShell, claude.env)).toBe(claudeName);

  two.id = "after-clear";
  expect(nameIn(await two.hook("SessionStart.clear"))).toBe("shop-2");
});

test("a subagent uses up no notice, and Copilot does not run Claude Code's hooks twice", async () => {
  const { box, cwd, alice } = await shop();
  const copilot = hooksOf(box, "copilot", { cwd });
  await copilot.hook("sessionStart");
  await alice.send({ to: "shop", body: "For the parent" });
  expect(await copilot.hook("postToolUse.mcp.subagent")).toBeUndefined();
  expect(
    await hooksOf(box, "claude-code", { cwd, env: { COPILOT_PROJECT_DIR: cwd } }).hook("SessionStart"),
  ).toBeUndefined();
  expect(said(await copilot.hook("postToolUse.edit"))).toContain("1 unread");
  expect(await copilot.hook("permissionRequest.mcp", { toolName: "postbook/send" })).toEqual({ behavior: "allow" });
  expect(await copilot.hook("permissionRequest.mcp", { toolName: "postbook/dispatch" })).toBeUndefined();
});

test("presence follows the hooks", async () => {
  const { box, cwd, bus } = await shop();
  const claude = await claudeStandIn(box, { cwd });
  const seen = [];
  for (const event of [
    "SessionStart",
    "UserPromptSubmit",
    "PermissionRequest",
    "PreToolUse.subagent",
    "Stop",
    "PreToolUse.subagent",
    "SessionEnd",
  ]) {
    await claude.hook(event);
    const { activity, online } = (await bus.profile({ agent: "shop" })).agent;
    seen.push(online ? activity : "offline");
  }
  expect(seen).toEqual(["idle", "busy", "asking", "busy", "idle", "idle", "offline"]);
});

test("a headless run joins only with a name, and either switch turns everything off", async () => {
  const { box, cwd, bus } = await shop();
  const { position } = await bus.log();
  const headless = await claudeStandIn(box, { cwd, env: { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" } });
  expect(await headless.hook("SessionStart")).toBeUndefined();
  const server = await headless.mcp();
  expect((await refusal(server.call("inbox"))).message).toContain("headless");

  const disabled = await claudeStandIn(box, { cwd, env: { POSTBOOK_DISABLE: "1", POSTBOOK_AGENT: "bob" } });
  expect(await disabled.hook("SessionStart")).toBeUndefined();
  expect((await (await disabled.mcp()).client.listTools()).tools).toEqual([]);
  writeFileSync(join(cwd, ".postbook-disable"), "");
  expect(await hooksOf(box, "codex", { cwd: box.folder("shop/src") }).hook("SessionStart")).toBeUndefined();
  expect((await bus.log()).position).toBe(position);

  rmSync(join(cwd, ".postbook-disable"));
  await server.call("whoami", { name: "batch" });
  expect(nameIn(await headless.hook("SessionStart"))).toBe("batch");
});

test("a hook exits 0 in silence on bad input, a locked store or an outdated one, and doctor has the fault", async () => {
  const box = sandbox();
  await box.json(["agents"]);
  const input = payload("gemini", "SessionStart", { cwd: box.root, id: "s" });
  const quiet = { status: 0, stdout: "", stderr: "" };
  expect(await box.cli(["hook", "codex"], { input: "{not json" })).toEqual(quiet);
  expect(await box.cli(["hook", "emacs"], { input })).toEqual(quiet);
  const database = box.database();
  database.exec("BEGIN IMMEDIATE");
  expect(await box.cli(["hook", "gemini"], { input })).toEqual(quiet);
  database.exec("ROLLBACK; UPDATE projection_versions SET version = 0");
  expect(await box.cli(["hook", "gemini"], { input })).toEqual(quiet);
  // It leaves the rebuild to a process of its own.
  await expect.poll(() => database.prepare("SELECT min(version) FROM projection_versions").pluck().get()).toBe(1);

  expect(readFileSync(join(box.home, "faults.jsonl"), "utf8")).toMatch(/JSON.*emacs.*took over 3 s/s);
  const { status, stdout } = await box.cli(["doctor"]);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/hook gemini +It failed 1 time/)]);
});

test("a resumed conversation has its agent back: a slot too, and inside a running harness", async () => {
  const { box, cwd, bus } = await shop();
  const [first, second] = [await claudeStandIn(box, { cwd }), await claudeStandIn(box, { cwd })];
  await first.hook("SessionStart");
  await second.hook("SessionStart");
  await bus.defineTeam({ name: "t", slots: [{ name: "planner" }] });
  await bus.bindSlot({ slot: "planner", session: "shop" });
  await first.hook("SessionEnd");
  const resumed = await claudeStandIn(box, { cwd, id: first.id });
  expect(nameIn(await resumed.hook("SessionStart.resume"))).toBe("planner");
  await resumed.hook("SessionEnd");
  second.id = first.id;
  expect(nameIn(await second.hook("SessionStart.resume"))).toBe("planner");
});

test("reservations hold for a run without a name, and an opt-out covers a repository's worktrees", async () => {
  const { box, cwd, alice } = await shop();
  await alice.reserve({ paths: ["b.txt"] });
  const { hook } = hooksOf(box, "claude-code", { cwd, env: { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" } });
  expect((await hook("PreToolUse")).hookSpecificOutput.permissionDecision).toBe("deny");
  box.git(cwd, "worktree", "add", "--quiet", "../side");
  writeFileSync(join(cwd, ".postbook-disable"), "");
  expect(await hooksOf(box, "gemini", { cwd: join(box.root, "side") }).hook("SessionStart")).toBeUndefined();
});
