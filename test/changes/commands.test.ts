import { expect, test } from "vitest";
import { checkout, FILES } from "../support/checkout.js";

/** Each would destroy, hide or commit some of alice's work, when bob runs it at the root. */
const HARMFUL = [
  "git reset --hard",
  "git reset --hard HEAD~1",
  "git reset -q HEAD --hard",
  "git checkout -- .",
  "git checkout .",
  "git checkout a.txt",
  "git checkout HEAD -- staged.txt",
  "git checkout -f other",
  "git checkout --force",
  "git switch --discard-changes other",
  "git switch -f other",
  "git restore .",
  "git restore a.txt",
  "git restore --source=HEAD -SW staged.txt",
  "git restore '*.txt'",
  "git clean -f",
  "git clean -fd",
  "git clean -xdf notes",
  "git stash",
  "git stash -u",
  'git stash push -m "try it"',
  "git stash push -- a.txt",
  "git stash save work in progress",
  "git rm -f a.txt",
  "git add -A",
  "git add .",
  "git add -u",
  "git add a.txt",
  "git add *",
  'git commit -am "All of it"',
  "git commit --all -m All",
  "git commit -m 'What is staged'",
  "git commit -m \"$(cat <<'EOF'\nAll\nEOF\n)\" -a",
  "true && git stash && true",
  "echo one; git reset --hard; echo two",
  "false || git checkout -- .",
  "cd src && git reset --hard",
  "cd src; cd ..; git clean -f",
  "(cd src && true); git clean -f",
  "git -C src restore ../a.txt",
  "git -c core.pager=cat --no-pager stash",
  "sh -c 'git reset --hard'",
  'bash -lc "cd src && git stash"',
  "GIT_TRACE=0 env LANG=C timeout 30 git stash",
  "/usr/bin/git reset --hard 2>&1 | tail -1",
  "if true; then\n  git reset --hard\nfi",
  "out=$(git stash)",
  'cd src && cd "$(git rev-parse --show-toplevel)" && git clean -f',
];

/** None of these touches it. */
const HARMLESS = [
  "git status",
  "git diff HEAD",
  "git log --oneline -3",
  "git stash list",
  "git stash show -p",
  "git stash pop",
  "git stash --help",
  "git reset",
  "git reset --soft HEAD",
  "git reset -- b.txt",
  "git checkout other",
  "git checkout -b fresh",
  "git checkout -- b.txt",
  "git checkout src",
  "git checkout -- staged.txt",
  "git switch other",
  "git switch -c fresh",
  "git restore b.txt",
  "git restore --staged .",
  "git clean -n",
  "git clean -nfd",
  "git clean -fX",
  "git clean -f mine.txt",
  "git clean -f -e new.txt",
  "git stash push -m mine -- b.txt",
  "git rm -q --cached b.txt",
  "git add b.txt mine.txt",
  "git add -n .",
  "git add src",
  "git commit -m Mine -- b.txt",
  "git commit -m 'never run git reset --hard; git add -A' b.txt",
  "git commit -a --dry-run",
  "git reset -q && git add b.txt && git commit -m Mine",
  "cd src && git add .",
  "cd src && git checkout -- .",
  "cd src && git clean -fd",
  "git -C src restore .",
  "git -C ../side reset --hard",
  "cd ../side && git add -A && git stash",
  "git worktree remove --force ../side",
  "echo git reset --hard",
  "echo 'git stash' > mine.txt",
  "grep -rn 'git clean -fd' src",
  "cat > mine.txt <<EOF\ngit reset --hard\nEOF",
  "# git reset --hard",
  "tidy() { git clean -fd; }",
  'cd "$ELSEWHERE/nowhere" && git reset --hard',
  "git reset --hard 'unclosed",
];

async function sharedCheckout() {
  const team = await checkout([], { files: { ...FILES, "staged.txt": "first\n" } });
  const { main, start } = team;
  main.sh("git commit -q --allow-empty -m Second && git branch other");
  main.worktree("side");
  const [alice, bob] = [await start("alice"), await start("bob")];
  await alice.run(
    "echo hers | tee -a a.txt staged.txt new.txt && mkdir notes && echo hers > notes/n.txt && git add staged.txt",
  );
  await bob.run("echo his | tee -a b.txt src/c.txt mine.txt");
  const hers = ["a.txt", "staged.txt", "new.txt", "notes/n.txt"];
  const staged = () => main.git("diff", "--cached", "--name-only").split("\n");
  const isHarmed = () =>
    hers.some((path) => !main.read(path)?.endsWith("hers\n")) ||
    main.sh("git grep -q hers HEAD").status === 0 ||
    hers.some((path) => path !== "staged.txt" && staged().includes(path));
  return { ...team, alice, bob, isHarmed };
}

test.each(HARMFUL)("is stopped once, and would really do harm: %s", async (command) => {
  const { bob, isHarmed } = await sharedCheckout();
  expect((await bob.run(command)).deny).toMatch(
    /^Postbook: stopped once\. This git \w+ would \w+ alice's uncommitted changes to "/,
  );
  expect(isHarmed()).toBe(false);
  expect((await bob.run(command)).deny).toBeUndefined();
  expect(isHarmed()).toBe(true);
});

test.each(HARMLESS)("goes through, and really does no harm: %s", async (command) => {
  const { alice, bob, isHarmed } = await sharedCheckout();
  expect(await bob.run(command)).toEqual({});
  expect(isHarmed()).toBe(false);
  expect((await alice.told()) ?? "").not.toContain("your uncommitted");
});
