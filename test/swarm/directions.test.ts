import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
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
  expect(await cli("direction", "merge", "cards", "--check", "false")).toMatchObject({ was_empty: true });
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

test("a merge that fails leaves the work uncommitted, and staged as it was", async () => {
  const { cli, cwd, worktree, git, commit } = await withDirection();
  commit(cwd, "pay.ts", "ours");
  for (const file of ["pay.ts", "staged.ts"]) writeFileSync(join(worktree, file), "theirs");
  git(worktree, "add", "staged.ts");
  const state = () => [git(worktree, "rev-parse", "HEAD"), git(worktree, "status", "--porcelain")];
  const before = state();
  await expect(cli("direction", "merge", "cards", "--commit")).rejects.toThrow("in: pay.ts");
  expect(state()).toEqual(before);
  writeFileSync(join(cwd, ".git/hooks/pre-commit"), "#!/bin/sh\necho Not tidy; exit 1", { mode: 0o755 });
  await expect(cli("direction", "merge", "cards", "--commit")).rejects.toThrow("Not tidy");
  expect(state()).toEqual(before);
});

test("a deleted folder is removed alone, and the direction goes on from its branch", async () => {
  const { cli, cwd, worktree, git, commit } = await withDirection();
  const other = `${cwd}-on-a-disk`;
  git(cwd, "worktree", "add", "--quiet", "-b", "other", other);
  commit(worktree, "card.ts", "A card");
  renameSync(other, `${other}-unmounted`);
  rmSync(worktree, { recursive: true });
  for (const action of ["diff", "merge"]) await expect(cli("direction", action, "cards")).rejects.toThrow("is gone");
  expect((await cli("direction", "remove", "cards")).kept_branch).toBe("direction/cards");
  expect((await cli("direction", "create", "cards")).continued).toBe(true);
  expect(readFileSync(join(worktree, "card.ts"), "utf8")).toBe("A card");
  renameSync(`${other}-unmounted`, other);
  expect(git(other, "branch", "--show-current")).toBe("other\n");
});

test("what git does not keep is named before it is deleted", async () => {
  const { box, cli, worktree, git, commit } = await withDirection();
  git(worktree, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", box.repository("lib"), "lib");
  commit(worktree, ".gitignore", ".env");
  writeFileSync(join(worktree, ".env"), "KEY=1");
  await expect(cli("direction", "remove", "cards")).rejects.toThrow("does not keep: .env. ");
  commit(join(worktree, "lib"), "fix.ts", "Only here");
  await expect(cli("direction", "remove", "cards", "--force")).rejects.toThrow("uncommitted work: lib");
  git(worktree, "commit", "--all", "--message", "Use the fix");
  await expect(cli("direction", "remove", "cards")).rejects.toThrow(/does not keep: .env.* lib\//);
  await cli("direction", "remove", "cards", "--force");
  expect(existsSync(worktree)).toBe(false);
});

test("a failing post-checkout hook leaves nothing behind", async () => {
  const { cli, cwd, git } = await withDirection();
  const hook = join(cwd, ".git/hooks/post-checkout");
  writeFileSync(hook, "#!/bin/sh\necho No LFS; exit 2", { mode: 0o755 });
  expect(await refusal(cli("direction", "create", "bills"))).toMatchObject({
    message: expect.stringMatching(/bills was not created.*No LFS/s),
    hint: expect.stringContaining("post-checkout"),
  });
  expect(git(cwd, "branch", "--list", "direction/bills")).toBe("");
  rmSync(hook);
  expect((await cli("direction", "create", "bills")).direction.name).toBe("bills");
});

test("it follows a renamed base, whatever git's settings for a diff are", async () => {
  const { cli, cwd, worktree, git, commit } = await withDirection();
  commit(worktree, "card.ts", "A card");
  writeFileSync(join(worktree, "new.ts"), "New");
  for (const name of ["trunk", "line"]) git(cwd, "branch", "--move", name);
  git(cwd, "config", "diff.noprefix", "true");
  expect((await cli("direction", "diff", "cards")).patch).toMatch(/a\/card.ts b\/card.ts.*a\/new.ts b\/new.ts/s);
  expect((await cli("direction", "merge", "cards", "--commit")).into).toBe("line");
});

test("one whose repository is gone can be removed, and its files stay", async () => {
  const { cli, cwd, worktree } = await withDirection();
  rmSync(join(cwd, ".git"), { recursive: true });
  await expect(cli("direction", "diff", "cards")).rejects.toThrow("has lost its repository");
  expect(await cli("direction", "remove", "cards")).toEqual({
    removed: "cards",
    kept_branch: null,
    kept_folder: worktree,
  });
});
