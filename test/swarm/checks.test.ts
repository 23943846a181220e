import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf, repositoryIn } from "../support/checkout.js";
import { filesHolding } from "../support/files-holding.js";
import { refusal, sandbox } from "../support/sandbox.js";
import { claudeStandIn } from "../support/stand-ins.js";
import { isRunning } from "./stage.js";

async function withDirection() {
  const box = sandbox();
  const main = repositoryIn(box);
  const options = { cwd: main.root, env: main.env };
  const direction = (...words) => box.json(["direction", ...words], options);
  const cards = folderOf(box, (await direction("create", "cards")).direction.worktree);
  cards.sh("echo cards > cards.txt && git add -A && git commit -qm Cards");
  main.sh("echo cash > cash.txt && git add -A && git commit -qm Cash");
  const bus = await box.bus({ agents: ["ann"], cwd: cards.root });
  const state = () => [main, cards].map((folder) => folder.sh("git show-ref; git status -s; git worktree list").stdout);
  const startMerge = (check) =>
    box.start(process.execPath, [box.program, "direction", "merge", "cards", "--check", check], options);
  return { box, main, cards, direction, options, state, startMerge, ann: bus.as("ann") };
}

test("a check runs on the merge, a failure changes nothing and is mailed, and a pass lands what was checked", async () => {
  const { box, main, cards, direction, options, state, ann } = await withDirection();
  cards.write("draft.txt", "broken\n");
  const check = "cat cards.txt cash.txt draft.txt && seq 5000 && grep -q mended draft.txt # MARKER";
  const before = state();
  for (const _ of [1, 2]) {
    const { status, stderr } = await box.cli(["direction", "merge", "cards", "--commit", "--check", check], options);
    expect([status, state()]).toEqual([1, before]);
    expect(stderr).toMatch(/^cards\ncash\nbroken\n1\n.*ended with 1\. Nothing was merged.*Its agents are told/s);
    expect((await ann.inbox()).messages).toMatchObject([
      { from: "system", body: expect.stringContaining("4999\n5000") },
    ]);
  }
  cards.write("draft.txt", "mended\n");
  expect(await direction("merge", "cards", "--commit", "--check", `${check}\necho junk > junk.txt`)).toMatchObject({
    checked: true,
  });
  expect([main.read("draft.txt"), main.read("junk.txt"), cards.git("status", "-s")]).toEqual(["mended\n", null, ""]);
  expect(main.git("rev-parse", "HEAD^2")).toBe(cards.git("rev-parse", "HEAD"));
  expect([filesHolding(box, "MARKER"), readdirSync(join(box.home, "checks"))]).toEqual([[], []]);
});

test("the configured set-up runs in each new direction and before the check, for that repository alone", async () => {
  const { box, main, direction, state } = await withDirection();
  main.write(".git/info/exclude", ".env\n");
  main.write(".env", "KEY=1\n");
  await direction("configure", "--setup", 'cp "$POSTBOOK_ORIGIN/.env" .');
  const path = join(box.home, "directions.json");
  writeFileSync(path, `\ufeff// Mine\r\n${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
  expect(await direction("configure", "--check", "test -f .env")).toEqual({
    check: "test -f .env",
    setup: expect.any(String),
  });
  expect(await box.json(["direction", "configure"], { cwd: box.repository("other") })).toEqual({
    check: null,
    setup: null,
  });
  expect(existsSync(join((await direction("create", "next")).direction.worktree, ".env"))).toBe(true);
  expect((await direction("merge", "cards")).checked).toBe(true);

  await direction("configure", "--setup", "echo no network; exit 3");
  const before = state();
  expect((await refusal(direction("create", "last"))).message).toMatch(/ended with 3.*no network/s);
  expect(state()).toEqual(before);
  await direction("configure", "--setup", "");
  await direction("create", "last");
  const agent = await claudeStandIn(box, { cwd: main.root });
  await agent.hook("SessionStart");
  expect((await refusal(agent.shell("direction", "configure", "--check", "true"))).code).toBe("forbidden");
});

test.each([
  ["main", 'git -C "$POSTBOOK_ORIGIN" commit -q --allow-empty -m Meanwhile'],
  ["cards", 'cd "$POSTBOOK_ORIGIN-cards" && echo more >> cards.txt && git commit -qam More'],
])("nothing is merged if %s has moved during the check", async (moved, check) => {
  const { main, direction } = await withDirection();
  expect((await refusal(direction("merge", "cards", "--check", check))).message).toContain(
    `${moved} has changed since`,
  );
  expect(main.read("cards.txt")).toBeNull();
});

test("a time limit and Ctrl+C end all that the check started, and a killed check is cleared away by the next", async () => {
  const { box, main, direction, state, startMerge } = await withDirection();
  const before = state();
  const started = async (name) => {
    await expect.poll(() => main.read(`../${name}`)).toMatch(/\d\n/);
    return Number(main.read(`../${name}`));
  };
  const hanging = (name) => `sleep 600 & echo $! > '${box.root}/${name}'; wait`;
  expect((await refusal(direction("merge", "cards", "--check", hanging("late"), "--timeout", "1s"))).message).toContain(
    "took over 1 s",
  );
  const interrupted = startMerge(hanging("stopped"));
  const pids = [await started("late"), await started("stopped")];
  interrupted.kill("SIGINT");
  await interrupted.closed;
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  expect(state()).toEqual(before);

  const killed = startMerge(hanging("killed"));
  const orphan = await started("killed");
  killed.kill("SIGKILL");
  await killed.closed;
  await expect.poll(() => isRunning(orphan)).toBe(false);
  await direction("merge", "cards", "--check", "true");
  expect([main.git("worktree", "list").trim().split("\n").length, readdirSync(join(box.home, "checks"))]).toEqual([
    2,
    [],
  ]);
});
