import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { refusal } from "../support/sandbox.js";
import { swarmStage } from "./stage.js";

async function withDirection() {
  const stage = await swarmStage();
  const { worktree } = (await stage.cli("direction", "create", "cards")).direction;
  const git = (folder, ...args) => execFileSync("git", args, { cwd: folder, env: stage.box.env, encoding: "utf8" });
  const commit = (folder, file, text) => {
    writeFileSync(join(folder, file), text);
    git(folder, "add", "--all");
    git(folder, "commit", "--message", text);
  };
  return { ...stage, worktree, git, commit };
}

test("uncommitted work shows in the diff, is never discarded, and is merged when asked", async () => {
  const { cli, cwd, worktree, git } = await withDirection();
  writeFileSync(join(worktree, "née card.ts"), "export {};\n");
  expect(await cli("direction", "diff", "cards")).toMatchObject({
    files: [{ path: "née card.ts", status: "A" }],
    patch: expect.stringContaining("+export {};"),
  });
  for (const action of ["merge", "remove"])
    await expect(cli("direction", action, "cards")).rejects.toThrow("uncommitted work: née card.ts");
  await cli("direction", "merge", "cards", "--commit");
  expect(existsSync(join(cwd, "née card.ts"))).toBe(true);
  expect(await cli("direction", "remove", "cards")).toEqual({ removed: "cards", kept_branch: null });
  expect([existsSync(worktree), git(cwd, "branch", "--list", "direction/*")]).toEqual([false, ""]);
});

test("a conflict names its files and changes nothing, and unmerged commits keep their branch", async () => {
  const { cli, cwd, worktree, git, commit } = await withDirection();
  commit(worktree, "pay.ts", "theirs");
  commit(cwd, "pay.ts", "ours");
  expect(await refusal(cli("direction", "merge", "cards"))).toMatchObject({
    code: "unmerged",
    message: expect.stringContaining("in: pay.ts"),
  });
  expect([readFileSync(join(cwd, "pay.ts"), "utf8"), git(cwd, "status", "--porcelain")]).toEqual(["ours", ""]);
  expect((await cli("direction", "remove", "cards")).kept_branch).toBe("direction/cards");
  expect(git(cwd, "show", "direction/cards:pay.ts")).toBe("theirs");
});

test("it has its own orchestrator and board, and stays while that runs", async () => {
  const { cli, orchestrator, director, worktree } = await withDirection();
  const { launch, lead } = await orchestrator("--direction", "cards");
  expect(launch).toMatchObject({ agent: "cards-lead", cwd: worktree, scope: "direction:cards" });
  await lead.boardWrite({ key: "plan", value: "Cards first" });
  expect((await director.boardRead({})).entries).toEqual([]);
  expect((await director.boardRead({ key: "plan", scope: "direction:cards" })).value).toBe("Cards first");
  await expect(cli("direction", "remove", "cards")).rejects.toThrow("still running");
});
