import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connectStdio } from "../../scripts/scratch.mjs";
import { sandbox } from "../support/sandbox.js";
import { claudeStandIn, payload } from "../support/stand-ins.js";

/** Bash's arguments for running Postbook in a folder that has just been deleted. */
const inDeletedFolder = (words) => ["-c", `mkdir gone && cd gone && rmdir ../gone && exec postbook ${words}`];

function faultsOf({ home }) {
  const path = join(home, "faults.jsonl");
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

test("a command says that its folder no longer exists", async () => {
  const box = sandbox();
  for (const words of ["agents", "direction list", "doctor", "guard install", "backup copy.db"]) {
    const { status, stdout, stderr } = await box.run("bash", inDeletedFolder(words));
    expect([status, stdout + stderr], words).toEqual([
      1,
      expect.stringMatching(/This folder no longer exists.*\n.*`cd`/),
    ]);
  }
});

test("hooks, the status line and a server that start there do their work", async () => {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice"] });
  await bus.as("alice").send({ to: "director", body: "Hello" });
  expect((await box.run("bash", inDeletedFolder("statusline"))).stdout).toContain("✉");
  const cwd = join(box.root, "gone");
  for (const name of ["SessionStart", "PreToolUse", "PostToolBatch", "Stop"]) {
    const input = payload("claude-code", name, { cwd, id: "one" });
    for (const each of [input, JSON.stringify({ ...JSON.parse(input), cwd: undefined })])
      expect(await box.run("bash", inDeletedFolder("hook claude-code"), { input: each })).toMatchObject({ stderr: "" });
  }
  const server = await connectStdio({ command: "bash", args: inDeletedFolder("mcp"), cwd: box.root, env: box.env });
  onTestFinished(server.close);
  await server.call("send", { to: "alice", body: "Still here" });
  expect(faultsOf(box)).toBe("");
});

test("a session whose worktree is removed under it keeps its mail", async () => {
  const box = sandbox();
  const [main, cwd] = [box.repository("shop"), join(box.root, "side")];
  box.git(main, "worktree", "add", "--quiet", cwd);
  const bus = await box.bus({ agents: ["alice"], cwd: main });
  const claude = await claudeStandIn(box, { cwd });
  await claude.hook("SessionStart");
  const server = await claude.mcp();
  writeFileSync(join(cwd, "a.txt"), "work");
  await claude.hook("PostToolBatch");
  box.git(main, "worktree", "remove", "--force", cwd);

  for (const name of ["PreToolUse", "PostToolBatch", "Stop"]) {
    const input = payload("claude-code", name, { cwd, id: claude.id });
    await box.run("bash", inDeletedFolder("hook claude-code"), { input, env: claude.env });
  }
  await server.call("send", { to: "alice", body: "Still here" });
  for (const tool of ["list_agents", "list_reservations", "list_changes", "inbox"]) await server.call(tool);
  await server.close();
  expect((await bus.as("alice").inbox()).messages).toMatchObject([{ body: "Still here" }]);
  expect(faultsOf(box)).toBe("");
});
