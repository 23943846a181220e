import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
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
    kept_because: "it has lost its repository",
    kept_folder: worktree,
  });
});

test("a merge that meets the index's lock, early or late, leaves no merge open", async () => {
  const { cli, cwd, worktree, git, commit } = await withDirection();
  commit(worktree, "card.ts", "work");
  const lock = join(cwd, ".git/index.lock");
  writeFileSync(lock, "");
  await expect(cli("direction", "merge", "cards")).rejects.toThrow("locked by another git");
  rmSync(lock);
  const hook = join(cwd, ".git/hooks/pre-merge-commit");
  writeFileSync(hook, `#!/bin/sh\ntouch ${lock}; exit 1\n`, { mode: 0o755 });
  await refusal(cli("direction", "merge", "cards"));
  for (const path of [lock, hook]) rmSync(path);
  expect(existsSync(join(cwd, ".git/MERGE_HEAD"))).toBe(false);
  git(cwd, "reset", "--hard");
  await cli("direction", "merge", "cards");
  expect(git(cwd, "show", "HEAD:card.ts")).toBe("work");
});

test.each(["--no-commit", "--squash", "-s ours"])("it is merged whole though mergeOptions is %s", async (options) => {
  const { cli, cwd, worktree, git, commit } = await withDirection();
  git(cwd, "config", `branch.${git(cwd, "branch", "--show-current").trim()}.mergeOptions`, options);
  commit(worktree, "card.ts", "work");
  commit(cwd, "other.ts", "ours");
  await cli("direction", "merge", "cards");
  expect([git(cwd, "show", "HEAD:card.ts"), git(cwd, "status", "--porcelain")]).toEqual(["work", ""]);
});

test("a file that git does not keep is named, and not overwritten", async () => {
  const { cli, cwd, worktree, commit } = await withDirection();
  commit(worktree, ".env", "theirs");
  writeFileSync(join(cwd, ".env"), "SECRET");
  writeFileSync(join(cwd, ".git/info/exclude"), ".env\n");
  for (const check of [[], ["--check", "true"]])
    await expect(cli("direction", "merge", "cards", ...check)).rejects.toThrow(/would overwrite .*: \.env/);
  expect(readFileSync(join(cwd, ".env"), "utf8")).toBe("SECRET");
});

test("a locked or moved worktree and a name that git refuses each get a way on", async () => {
  const { cli, cwd, worktree, git } = await withDirection();
  const hint = async (...words) => (await refusal(cli("direction", ...words))).hint;
  git(cwd, "worktree", "lock", worktree);
  expect(await hint("remove", "cards")).toContain("git worktree unlock");
  git(cwd, "worktree", "unlock", worktree);
  git(cwd, "worktree", "move", worktree, `${worktree}-moved`);
  expect(await hint("diff", "cards")).toContain("git worktree move");
  expect(await cli("direction", "remove", "cards")).toMatchObject({ kept_folder: `${worktree}-moved` });
  expect(await hint("create", "cards")).toContain(`git worktree remove ${worktree}-moved`);
  for (const name of ["a..b", "x.lock"]) expect(await hint("create", name)).toContain("two dots");
});

test.each(["--skip-worktree", "--assume-unchanged"])(
  "an edit that %s hides is named before it is deleted",
  async (flag) => {
    const { cli, worktree, git, commit } = await withDirection();
    const files = ["same.ini", 'née "local".ini'];
    for (const file of files) commit(worktree, file, "Shared");
    git(worktree, "update-index", flag, ...files);
    writeFileSync(join(worktree, files[1]), "Mine");
    await expect(cli("direction", "remove", "cards")).rejects.toThrow(`does not keep: ${files[1]}. `);
    await cli("direction", "remove", "cards", "--force");
    expect(existsSync(worktree)).toBe(false);
  },
);

test("a submodule's work is merged only once the base can check it out", async () => {
  const { box, cli, cwd, worktree, git, commit } = await withDirection();
  const submodule = (folder, ...words) =>
    git(folder, "-c", "protocol.file.allow=always", "submodule", "--quiet", ...words);
  const merge = () => cli("direction", "merge", "cards", "--commit");
  submodule(worktree, "add", box.repository("lib"), "lib");
  await merge();
  submodule(cwd, "update", "--init");

  writeFileSync(join(worktree, "lib/fix.ts"), "");
  for (const attempt of [merge, () => cli("direction", "remove", "cards")])
    await expect(attempt()).rejects.toThrow("uncommitted work in a submodule: lib/fix.ts");
  commit(join(worktree, "lib"), "fix.ts", "Only here");
  const { message, hint } = await refusal(merge());
  expect(message).toContain("lib is at a commit that only cards has");
  await box.shell(/`(.*)`/.exec(hint)[1]);
  await merge();
  submodule(cwd, "update");
  expect(readFileSync(join(cwd, "lib/fix.ts"), "utf8")).toBe("Only here");
});

test("a repository that is no submodule is named, whether it is empty, untracked or committed", async () => {
  const { cli, cwd, worktree, git, commit } = await withDirection();
  const before = git(cwd, "rev-parse", "HEAD");
  const refusesMerge = () =>
    expect(cli("direction", "merge", "cards", "--commit")).rejects.toThrow(/no submodule.*: nest\/\./);
  git(worktree, "init", "--quiet", "nest");
  await refusesMerge();
  commit(join(worktree, "nest"), "a.ts", "Only here");
  await refusesMerge();
  git(worktree, "add", "--no-warn-embedded-repo", "nest");
  git(worktree, "commit", "--message", "Add it");
  await refusesMerge();
  await expect(cli("direction", "remove", "cards")).rejects.toThrow("does not keep: nest/. ");
  expect(git(cwd, "rev-parse", "HEAD")).toBe(before);
});

test.each(["", "true"])("a new file outside a sparse checkout is merged, with the check %j", async (check) => {
  const { cli, cwd, worktree, git, commit } = await withDirection();
  mkdirSync(join(worktree, "hidden"));
  commit(worktree, "hidden/old.ts", "Old");
  git(worktree, "sparse-checkout", "set", "--cone", "shown");
  mkdirSync(join(worktree, "other"));
  writeFileSync(join(worktree, "other/new.ts"), "New");
  await cli("direction", "merge", "cards", "--commit", "--check", check);
  expect(git(cwd, "ls-files")).toBe("hidden/old.ts\nother/new.ts\n");
});

test("a removal that cannot delete everything says what is left", async () => {
  const { box, cli, cwd, worktree, commit } = await withDirection();
  commit(worktree, ".gitignore", "cache");
  mkdirSync(join(worktree, "cache/module"), { recursive: true });
  chmodSync(join(worktree, "cache"), 0o555);
  const { stdout } = await box.unprivileged(["direction", "remove", "cards", "--force"], { cwd });
  chmodSync(join(worktree, "cache"), 0o755);
  expect(stdout).toMatch(/shop-cards is still there, because only part of it could be deleted/);
  rmSync(worktree, { recursive: true });
  expect(await cli("direction", "create", "cards")).toMatchObject({ continued: true });
});
