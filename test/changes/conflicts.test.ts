import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkout, FILES, folderOf, numbered, repositoryIn } from "../support/checkout.js";
import { sandbox } from "../support/sandbox.js";

async function twoWorktrees(settings) {
  const team = await checkout(["alice"], { settings });
  const side = team.main.worktree("side");
  return { ...team, side, bob: await team.start("bob", side) };
}

test("both agents are told once of a real conflict, with its lines, and nothing of a clean overlap", async () => {
  const { alice, bob, watch, director } = await twoWorktrees();
  await alice.edit("a.txt", "line number 1\n", "one\ntwo\nthree\n");
  await bob.edit("a.txt", "line number 18\n", "his\n");
  await watch();
  expect([await alice.told(), await bob.told(), (await director.listConflicts()).conflicts]).toEqual([
    undefined,
    undefined,
    [],
  ]);

  for (const _ of [1, 2]) {
    await alice.edit("a.txt", "line number 10\n", "hers\n");
    await bob.edit("a.txt", "line number 10\n", "not\nhers\n");
    await watch();
    expect(await alice.told()).toMatch(/conflict at the merge with bob's, in another worktree: "a.txt" \(line 12\)/);
    expect(await bob.told()).toMatch(/with alice's, in another worktree: "a.txt" \(lines 10-11\)/);
    await bob.edit("a.txt", "his\n", "his own\n");
    await watch();
    expect([await alice.told(), await bob.told()]).toEqual([undefined, undefined]);
    await bob.edit("a.txt", "not\nhers\n", "line number 10\n");
    await alice.edit("a.txt", "hers\n", "line number 10\n");
    await watch();
  }
});

test("a conflict that lasts is a need, also once it is committed, and goes with its cause", async () => {
  const { alice, bob, main, side, watch, director, configure, box } = await twoWorktrees();
  const needs = async () => (await director.overview()).needs;
  await alice.run("echo hers > a.txt && git commit -qam Hers");
  await bob.write("a.txt", "his\n");
  await watch();
  expect(await needs()).toEqual([]);
  configure({ "stall.seconds": 0 });
  const [need] = await needs();
  expect(need).toMatchObject({ kind: "conflict", agent: "alice", subject: "a.txt", command: "postbook conflicts" });
  await bob.run("git commit -qam His");
  await Promise.all([alice.leave(), bob.leave()]);
  expect(await needs()).toEqual([need]);
  expect((await box.cli(["conflicts"], { cwd: side.root })).stdout).toMatch(
    /^a.txt +alice, bob\n.*shop \(line 1\)\n.*side \(line 1\)/,
  );

  side.sh("git merge main");
  expect((await director.listConflicts()).skipped).toEqual([
    { worktree: side.root, reason: "it is in the middle of a merge" },
  ]);
  expect(await needs()).toEqual([need]);
  side.sh("echo both > a.txt && git commit -qam Merged");
  expect(await needs()).toEqual([]);
  expect(main.read("a.txt")).toBe("hers\n");
});

test("a conflict ends when its worktree is removed", async () => {
  const { alice, bob, main, watch, director } = await twoWorktrees({ "stall.seconds": 0 });
  await alice.write("new.txt", "hers\n");
  await bob.write("new.txt", "his\n");
  await watch();
  expect((await director.overview()).needs).toHaveLength(1);
  main.git("worktree", "remove", "--force", "../side");
  expect((await director.overview()).needs).toEqual([]);
});

test("worktrees with no agent are compared when asked, and tell nobody", async () => {
  const { alice, main, watch, director } = await checkout(["alice"]);
  const side = main.worktree("side");
  side.write("a.txt", "a person's\n");
  await alice.write("a.txt", "hers\n");
  await watch();
  expect((await director.listConflicts()).conflicts).toMatchObject([
    { path: "a.txt", worktrees: [main.root, side.root], agents: ["alice"] },
  ]);
  expect(await alice.told()).toBeUndefined();
});

test("an older git says so, and lists the files that both have changed", async () => {
  const box = sandbox();
  const main = repositoryIn(box);
  main.worktree("side").write("a.txt", `first\n${FILES["a.txt"]}`);
  main.write("a.txt", `${FILES["a.txt"]}last\n`);
  const real = main.sh("command -v git").stdout.trim();
  const script = `#!/bin/sh\ncase "$*" in *" version") echo git version 2.34.1;; *merge-tree*) exit 129;; *) exec ${real} "$@";; esac\n`;
  expect(await box.json(["conflicts"], { cwd: main.root })).toEqual({ conflicts: [], skipped: [] });
  writeFileSync(join(box.root, "bin/git"), script, { mode: 0o755 });
  expect(await box.json(["conflicts"], { cwd: main.root })).toMatchObject({
    conflicts: [{ path: "a.txt" }],
    warning: /2\.38/,
  });
});

const START = {
  "a.txt": numbered(9, "a"),
  "b c.txt": numbered(9, "b"),
  "dir/x\ny": numbered(9, "x"),
  "dir/é": numbered(9, "e"),
  bin: "\0",
};
const PATHS = [...Object.keys(START), "new", "dir/new", "new/inner"];
const path = fc.constantFrom(...PATHS);
const step = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(fc.constant("edit"), path, fc.nat(9), fc.constantFrom("left", "right")) },
  fc.tuple(fc.constant("delete"), path),
  fc.tuple(fc.constant("move"), fc.constantFrom("a.txt", "dir"), fc.constantFrom("here", "there")),
  fc.tuple(fc.constantFrom("stage", "commit")),
);

function take(folder, [kind, name, place, word]) {
  if (kind === "stage" || kind === "commit") folder.sh(`git add -A; ${kind === "commit" ? "git commit -qm Step" : ""}`);
  else if (kind === "delete") folder.sh(`rm -rf '${name}'`);
  else if (kind === "move") folder.sh(`[ -e ${place} ] || mv ${name} ${place}`);
  else if (folder.sh(`[ ! -d '${name}' ] && mkdir -p "$(dirname '${name}')"`).status === 0)
    folder.write(name, (folder.read(name) ?? "").split("\n").toSpliced(place, 1, word).join("\n"));
}

test("conflicts agrees with really committing and merging", async () => {
  const box = sandbox();
  const template = repositoryIn(box, START, "template");
  const bus = await box.bus();
  const outcomes = [];
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 6 }), fc.array(step, { maxLength: 6 }), async (lefts, rights) => {
      const main = folderOf(box, join(box.root, `run-${outcomes.length}`));
      cpSync(template.root, main.root, { recursive: true });
      const side = main.worktree(`side-${outcomes.length}`);
      for (const each of lefts) take(main, each);
      for (const each of rights) take(side, each);
      const { conflicts } = await bus.as("director", { cwd: main.root }).listConflicts();

      for (const folder of [main, side]) take(folder, ["commit"]);
      const merge = main.sh(`git merge --no-edit side-${outcomes.length}`);
      const unmerged = main.git("diff", "--name-only", "--diff-filter=U", "-z").split("\0").filter(Boolean);
      outcomes.push(merge.status);
      expect(conflicts.map((conflict) => conflict.path).sort()).toEqual(
        [...new Set(unmerged.map((name) => name.split("~")[0]))].sort(),
      );
      expect(conflicts.length > 0).toBe(merge.status !== 0);
      for (const folder of [main, side]) rmSync(folder.root, { recursive: true });
    }),
    { seed: 18, numRuns: 120 },
  );
  expect(Math.min(...[0, 1].map((status) => outcomes.filter((each) => each === status).length))).toBeGreaterThan(20);
});
