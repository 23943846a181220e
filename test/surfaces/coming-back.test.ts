import { once } from "node:events";
import { existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { describeWith } from "../support/needs.js";
import { HANDOFF, refusal, sandbox } from "../support/sandbox.js";
import { serve } from "../support/server.js";
import { claudeStandIn, hooksOf } from "../support/stand-ins.js";
import { terminal } from "../support/terminal.js";

async function shop(folder = "shop") {
  const box = sandbox();
  const cwd = box.repository(folder);
  const bus = await box.bus({ agents: ["alice"], cwd });
  const calls = join(box.root, "claude-calls");
  writeFileSync(join(box.root, "bin/claude"), `#!/bin/sh\necho "$PWD|$1|$2" >> '${calls}'\nexec sleep 600\n`, {
    mode: 0o755,
  });
  /** A Claude Code that has accepted a handoff as `name`. */
  async function owing(name, options) {
    const claude = await claudeStandIn(box, { cwd, ...options });
    await claude.hook("SessionStart");
    await claude.shell("claim", name);
    const { id } = await bus.as("alice").handoff({ to: name, ...HANDOFF });
    await claude.shell("ack", id);
    return claude;
  }
  const started = () => (existsSync(calls) ? readFileSync(calls, "utf8").trim().split("\n") : []);
  return { box, cwd, bus, owing, started };
}

test("with no server, a stall reaches the asker and the phone of the recipe in the docs", async () => {
  const { box, bus, owing } = await shop();
  const received = [];
  const phone = createServer(async (request, response) => response.end(String(received.push(await text(request)))));
  await once(phone.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => phone.close());
  const docs = readFileSync(new URL("../../docs/guides/recipes.md", import.meta.url), "utf8");
  const recipe = /```sh\n(postbook config notify\.command [^`]*)```/.exec(docs)[1];
  expect((await box.shell(recipe.replace("https://ntfy.sh", `http://127.0.0.1:${phone.address().port}`))).status).toBe(
    0,
  );
  await box.json(["config", "stall.seconds", "1"]);

  const claude = await owing("bob");
  expect((await claude.hook("Stop")).reason).toContain("you still owe handoff");
  expect(await claude.hook("Stop.active", { last_assistant_message: "Is sk-123 the key?" })).toBeUndefined();
  await claude.mcp();
  await expect.poll(() => received).toEqual(["bob has stalled with alice's handoff\n"]);
  expect((await bus.as("alice").inbox()).messages).toMatchObject([
    { body: expect.stringContaining("Is sk-123 the key?") },
  ]);
  expect((await box.cli([])).stdout).toMatch(/bob has stalled with.*“Is sk-123 the key\?”.*postbook go bob/s);
  expect((await box.cli(["dismiss", "bob"])).stdout).toContain("Dismissed: bob has stalled");
  expect((await box.cli([])).stdout).toMatch(/Nothing needs you.*bob +idle for \d+s.*alice's handoff: Refresh tokens/s);
  expect(received).toHaveLength(1);
});

test.each([
  [
    "claude-code",
    "PermissionRequest",
    { tool_name: "Bash", tool_input: { command: "rm -rf\nbuild" } },
    "Bash: rm -rf build",
  ],
  ["codex", "PermissionRequest", {}, "mcp__bus__plain"],
  ["copilot", "notification", {}, "Use MCP tool: mailbus/both"],
])("%s's permission prompt says what is asked", async (harness, hook, changes, subject) => {
  const { box, cwd, bus } = await shop();
  await hooksOf(box, harness, { cwd }).hook(hook, changes);
  expect((await bus.overview()).needs).toMatchObject([{ kind: "asking", subject }]);
  expect(JSON.stringify(await bus.log())).not.toContain(subject);
});

test("the person sees who wrote and the subject, made harmless, and the model does not", async () => {
  const { box, cwd, bus } = await shop();
  const claude = await claudeStandIn(box, { cwd });
  await claude.hook("SessionStart");
  await bus.as("alice").send({ to: "shop", subject: "Deploy \u202eyadot", body: "Secret" });
  const { systemMessage, ...forModel } = await claude.hook("UserPromptSubmit");
  expect(systemMessage).toBe("Postbook: note from alice: Deploy \\u202eyadot");
  expect(JSON.stringify(forModel)).not.toContain("Deploy");
  expect(await claude.hook("UserPromptSubmit")).toBeUndefined();
  expect(await claude.hook("UserPromptSubmit", { prompt: "Postbook: 1 unread message" })).toEqual({ systemMessage });
});

test("looking twice keeps the summary, and the next visit begins where this one ended", async () => {
  const { box, bus } = await shop();
  const messages = async (...flags) => (await box.json(flags)).repositories[0]?.messages;
  const comeBackLater = () => utimesSync(join(box.home, "last-look"), new Date(1e12), new Date(1e12));
  await bus.as("alice").send({ to: "director", body: "One" });
  expect([await messages(), await messages()]).toEqual([1, 1]);
  comeBackLater();
  for (const body of ["Two", "Three"]) await bus.as("alice").send({ to: "director", body });
  expect([await messages(), await messages("--since", "1h"), await messages()]).toEqual([2, 3, 2]);
});

test("a new session that fits an empty slot is offered it, until it has it", async () => {
  const { box, cwd, bus } = await shop();
  const slots = [
    { name: "tester", repo: cwd, harness: "codex" },
    { name: "planner", repo: cwd, harness: "claude-code" },
  ];
  await bus.defineTeam({ name: "t", slots });
  await (await claudeStandIn(box, { cwd: box.repository("other") })).hook("SessionStart");
  await (await claudeStandIn(box, { cwd })).hook("SessionStart");
  const { needs } = await bus.overview();
  expect(needs).toMatchObject([{ kind: "slot", agent: "shop", command: "postbook team bind planner shop" }]);
  await box.shell(needs[0].command);
  expect((await bus.overview()).needs).toEqual([]);
});

test("resume lists what had open work, and launches it once, in its folder", async () => {
  const { box, cwd, bus, owing, started } = await shop();
  const [bob, idle] = [await owing("bob"), await claudeStandIn(box, { cwd })];
  await idle.hook("SessionStart");
  expect((await box.json(["resume"])).conversations).toEqual([]);
  for (const claude of [bob, idle]) await claude.kill();
  const command = `cd ${cwd} && claude --resume ${bob.id}`;
  expect(await box.json(["resume"])).toMatchObject({ dry_run: true, conversations: [{ agent: "bob", command }] });
  expect((await bus.overview()).needs).toMatchObject([{ kind: "orphaned", resumable: true }]);
  expect((await refusal(box.json(["go", "bob"]))).hint).toContain("postbook resume bob");
  expect((await refusal(box.json(["resume", "alice"]))).code).toBe("not_found");
  expect((await refusal(box.json(["--as", "alice", "resume", "--yes"]))).code).toBe("forbidden");

  const server = await serve(box);
  onTestFinished(() => server.stop());
  for (const time of [1, 2]) {
    expect((await box.cli(["resume", "--yes"])).stdout).toContain("Started bob as a launch");
    expect((await box.cli(["resume", "bob", "--yes"])).stdout).toContain("It is running");
    await expect.poll(started).toEqual(Array(time).fill(`${cwd}|--resume|${bob.id}`));
    expect((await box.cli(["go", "bob"])).stdout).toContain("postbook attach bob");
    await box.json(["stop", "bob"]);
  }

  writeFileSync(join(box.root, "bin/claude"), "#!/bin/sh\nexit 42\n");
  expect(await box.cli(["resume", "--yes"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/not started.*42/),
  });
  expect((await bus.overview()).needs).toMatchObject([{ text: "could not be resumed, with alice's handoff open" }]);
});

test("team launch --resume resumes a slot's conversation, and launches a slot that had none", async () => {
  const { box, cwd, bus, started } = await shop();
  await bus.defineTeam({
    name: "t",
    slots: ["old", "new"].map((name) => ({ name, repo: cwd, harness: "claude-code" })),
  });
  const claude = await claudeStandIn(box, { cwd });
  await claude.hook("SessionStart");
  await bus.bindSlot({ slot: "old", session: "shop" });
  await claude.kill();
  const server = await serve(box);
  onTestFinished(() => server.stop());
  const { slots } = await box.json(["team", "launch", "t", "--resume", "--yes"]);
  expect(slots.map(({ name, action }) => `${name} ${action}`)).toEqual(["new launch", "old resume"]);
  await expect
    .poll(() =>
      started()
        .map((line) => line.endsWith(`--resume|${claude.id}`))
        .sort(),
    )
    .toEqual([false, true]);
});

test("resume starts nothing that this home has not vouched for, and no id that could be an option", async () => {
  const { box, owing, started } = await shop();
  for (const claude of [await owing("bob"), await owing("eve", { id: "--dangerously-skip-permissions" })])
    await claude.kill();
  writeFileSync(join(box.home, "machine-key"), "as if another home had written the log");
  expect((await box.json(["resume", "--yes"])).conversations).toMatchObject([{ agent: "bob", action: "unvouched" }]);
  expect((await refusal(box.json(["resume", "eve", "--yes"]))).code).toBe("not_found");
  expect([(await box.json(["swarm", "list", "--all"])).launches, started()]).toEqual([[], []]);
});

describeWith("tmux", ["tmux", "-V"], "in tmux", () => {
  test("resume opens one window for a conversation, whatever its folder is called", async () => {
    const { box, cwd, owing, started } = await shop("a #(touch b) 'c';");
    const bob = await owing("bob");
    await bob.kill();
    const { type, tmux } = terminal(box);
    expect(await type("postbook resume --yes")).toContain("Started bob in a tmux window");
    expect(await type("postbook resume --yes")).toContain("It is running");
    await expect.poll(started).toEqual([`${cwd}|--resume|${bob.id}`]);
    tmux("kill-window", "-t", "bob");
    rmSync(cwd, { recursive: true });
    expect(await type("postbook resume --yes")).toContain("its folder is gone");
  });

  test("go shows an agent's pane, from inside tmux and from outside, and only one that this home has vouched for", async () => {
    const { box, owing } = await shop();
    const inner = terminal(box);
    const [socket, pane] = inner
      .tmux("new-window", "-d", "-P", "-F", "#{socket_path} #{pane_id}", "echo Here is bob; sleep 600")
      .trim()
      .split(" ");
    await owing("bob", { env: { TMUX: `${socket},1,0`, TMUX_PANE: pane } });
    const outer = terminal(box);
    outer.tmux("send-keys", "env -u TMUX postbook go bob", "Enter");
    await expect.poll(outer.screen).toContain("Here is bob");
    inner.tmux("select-window", "-t", "0");
    await expect.poll(outer.screen).not.toContain("Here is bob");
    inner.tmux("send-keys", "postbook go bob", "Enter");
    await expect.poll(outer.screen).toContain("Here is bob");

    const elsewhere = JSON.stringify({ socket: join(box.root, "other"), id: pane });
    box.database().prepare("UPDATE presence SET value = ? WHERE name = 'pane'").run(elsewhere);
    expect(await box.json(["go", "bob"])).toMatchObject({ pane: null, session: { harness: "claude-code" } });
    expect((await box.cli(["go", "bob"])).stdout).toMatch(
      /^bob runs on this machine: claude-code, pid \d+, in ~\/shop\.\n$/,
    );
  });
});
