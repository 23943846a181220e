import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { turnError } from "../../src/harnesses/turn-error.js";
import { sandbox } from "../support/sandbox.js";
import { claudeStandIn, codexCommand, hooksOf, payload } from "../support/stand-ins.js";

async function shop() {
  const box = sandbox();
  const cwd = box.repository("shop");
  const bus = await box.bus({ agents: ["alice"], cwd });
  const session = async () => (await bus.listSessions()).sessions[0];
  const mail = async () => (await bus.as("alice").send({ to: "shop", body: "Hello" })).recipients[0];
  const write = (path, ...entries) => {
    mkdirSync(dirname(join(box.root, path)), { recursive: true });
    writeFileSync(join(box.root, path), entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
    return join(box.root, path);
  };
  async function busyClaude(changes) {
    const claude = await claudeStandIn(box, { cwd });
    await claude.hook("SessionStart");
    await claude.mcp();
    await expect.poll(session).toMatchObject({ waker: "socket" });
    await claude.hook("UserPromptSubmit", changes);
    return claude;
  }
  async function whileLocked(work) {
    const database = box.database().exec("BEGIN IMMEDIATE");
    await work().finally(() => database.exec("ROLLBACK"));
  }
  return { box, cwd, bus, session, mail, write, busyClaude, whileLocked };
}

test.each([2, 6])("a Stop hook that meets a lock of %i s takes effect, and the session is woken", async (seconds) => {
  const { box, mail, busyClaude, whileLocked } = await shop();
  const claude = await busyClaude();
  await Promise.all([whileLocked(() => sleep(seconds * 1000)), claude.hook("Stop")]);
  await mail();
  await expect.poll(() => claude.received).toHaveLength(1);
  await expect.poll(() => readdirSync(join(box.home, "missed"))).toEqual([]);
  const faults = join(box.home, "faults.jsonl");
  if (seconds > 3) expect(readFileSync(faults, "utf8")).toContain("hook claude-code");
});

test("what hooks have missed is stored in its order, and never over a later state", async () => {
  const { box, cwd, session, whileLocked } = await shop();
  const gemini = hooksOf(box, "gemini", { cwd });
  const isCaughtUp = () => expect.poll(() => readdirSync(join(box.home, "missed"))).toEqual([]);
  await whileLocked(async () => {
    for (const name of ["SessionStart", "BeforeAgent"]) expect(await gemini.hook(name)).toBeUndefined();
  });
  await expect.poll(session).toMatchObject({ agent: "shop", activity: "busy" });
  await isCaughtUp();
  expect((await gemini.hook("AfterTool.replace")).hookSpecificOutput.additionalContext).toContain("You are shop");
  expect(await gemini.hook("AfterTool.replace")).toBeUndefined();

  await whileLocked(() => gemini.hook("AfterAgent"));
  await gemini.hook("BeforeAgent");
  await isCaughtUp();
  expect(await session()).toMatchObject({ activity: "busy" });
});

test("a hook that its harness kills after a second has still left its report", async () => {
  const { box, cwd, session, whileLocked } = await shop();
  const codex = hooksOf(box, "codex", { cwd });
  await codex.hook("PreToolUse");
  await whileLocked(async () => {
    const hook = box.start(process.execPath, [box.program, "hook", "codex"], { cwd });
    hook.stdin.end(payload("codex", "Interrupt", { cwd, id: codex.id }));
    await expect.poll(() => existsSync(join(box.home, "cache/catching-up"))).toBe(true);
    hook.kill("SIGKILL");
  });
  await expect.poll(session).toMatchObject({ activity: "interrupted" });
});

test.each([
  ["idle", { type: "assistant", message: { stop_reason: "end_turn" } }],
  [
    "failed",
    { type: "assistant", isApiErrorMessage: true, error: "rate_limit", message: { content: [{ text: "429" }] } },
  ],
  ["interrupted", { type: "user", message: { content: [{ text: "[Request interrupted by user for tool use]" }] } }],
])("with no hook at all, Claude Code's own files show that it is %s", async (activity, entry) => {
  const { box, session, write, busyClaude } = await shop();
  const claude = await busyClaude({ transcript_path: join(box.root, "transcript.jsonl") });
  const filler = { type: "user", message: "x".repeat(300_000) };
  write("transcript.jsonl", filler, { ...entry, timestamp: new Date().toISOString() }, { type: "system" });
  write(`.claude/sessions/${claude.env.CLAUDE_PID}.json`, { status: "shell", statusUpdatedAt: Date.now() });
  await expect.poll(session).toMatchObject({ activity });
});

test("Claude Code's note that it is waiting ends a turn, and no failure", async () => {
  const { session, busyClaude } = await shop();
  const claude = await busyClaude();
  const seen = [];
  for (const name of ["StopFailure.compaction-agent", "Notification", "StopFailure.429", "Notification"]) {
    await claude.hook(name);
    seen.push((await session()).activity);
  }
  expect(seen).toEqual(["busy", "idle", "failed", "failed"]);
});

test.each([
  ["claude-code", "StopFailure.400", "400 boom", false],
  ["claude-code", "StopFailure.not-logged-in", "Not logged in", false],
  ["claude-code", "StopFailure.429", "429", true],
  ["copilot", "errorOccurred.400", "Scripted failure", false],
  ["copilot", "errorOccurred.500", "Scripted failure", true],
  ["gemini", "AfterAgent.error", "Bad key", false],
])("%s's %s is a need with the error", async (harness, name, text, isRetried) => {
  const { box, cwd, bus, session, write } = await shop();
  const transcript_path = write("chat.jsonl", { type: "error", content: "[API Error: Bad key]" }, { $set: {} });
  await hooksOf(box, harness, { cwd }).hook(name, { transcript_path });
  expect((await bus.overview()).needs).toMatchObject([{ kind: "failed", subject: expect.stringContaining(text) }]);
  expect((await session()).retry_at !== null).toBe(isRetried);
});

test("an error passes by its status or its words, and its text is cut and made one line", () => {
  const passing = ["503 Service Unavailable", "API Error: Connection error.", '{"code":429}', "Request timed out"];
  const lasting = [
    "401 Unauthorized",
    '{"code":400,"message":"timeout must be 500"}',
    "429 insufficient_quota",
    "Odd",
    "",
  ];
  expect([...passing, ...lasting].filter((text) => turnError(text).is_passing)).toEqual(passing);
  expect(turnError(`a\n\x1b[2Jb${"c".repeat(2 ** 20)}`).text).toMatch(/^a \[2Jbc{90,100} … c{190,200}$/);
});

test("a waker that is killed again and again comes back, and Codex's record shows it a failed turn", async () => {
  const { box, cwd, session, mail, write } = await shop();
  const calls = codexCommand(box);
  const codex = hooksOf(box, "codex", { cwd });
  await codex.hook("SessionStart", { transcript_path: join(box.root, "rollout.jsonl") });
  const waker = box.database().prepare("SELECT value ->> '$.process.pid' FROM presence WHERE name = 'waker'").pluck();
  for (let kills = 0; kills < 7; kills++) {
    await expect.poll(session).toMatchObject({ waker: "queue" });
    process.kill(waker.get(), "SIGKILL");
    await expect.poll(session).toMatchObject({ waker: null });
  }
  const error = { message: "We are busy", codex_error_info: "internal_server_error" };
  write("rollout.jsonl", {
    timestamp: new Date().toISOString(),
    type: "event_msg",
    payload: { type: "task_complete", error },
  });
  await expect.poll(session).toMatchObject({ activity: "failed", error: "We are busy" });
  await mail();
  await expect.poll(calls).toHaveLength(1);
  await codex.hook("SessionEnd");
});

test("a session whose server is killed says so, and its next background hook takes over", async () => {
  const { box, cwd, bus, session, mail } = await shop();
  const claude = await claudeStandIn(box, { cwd });
  await claude.hook("SessionStart");
  const server = await claude.mcp();
  await expect.poll(session).toMatchObject({ waker: "socket" });
  const input = payload("claude-code", "Stop", { cwd, id: claude.id });
  const rewake = () => box.cli(["hook", "claude-code", "rewake"], { cwd, env: claude.env, input });
  expect(await rewake()).toMatchObject({ status: 0 });

  process.kill(server.pid, "SIGKILL");
  await expect.poll(session).toMatchObject({ waker: null });
  expect(await mail()).toMatchObject({ delivery: "waiting", obstacle: "waker_stopped" });
  expect((await bus.overview()).needs).toMatchObject([{ kind: "wake_failed" }]);
  expect(await rewake()).toMatchObject({ status: 2, stderr: expect.stringContaining("1 unread") });
});

test.each([
  [{ user: "hold" }, true],
  [{ user: "refuse", project: "accept" }, true],
  [{ user: "accept", local: "refuse" }, true],
  [{ user: "yes" }, true],
  [{ user: "accept", project: "accept" }, false],
])("with crossSessionInbound %j, Claude Code refuses: %s", async (settings, refuses) => {
  const { box, mail, write, busyClaude } = await shop();
  const files = {
    user: ".claude/settings.json",
    project: "shop/.claude/settings.json",
    local: "shop/.claude/settings.local.json",
  };
  for (const [scope, crossSessionInbound] of Object.entries(settings)) write(files[scope], { crossSessionInbound });
  await (await busyClaude()).hook("Stop");
  expect((await box.cli(["doctor"])).stdout.includes("woken by socket")).toBe(!refuses);
  expect((await mail()).obstacle).toBe(refuses ? "harness_refuses" : undefined);
});
