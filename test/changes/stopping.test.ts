import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { editing, running, writing } from "../../src/harnesses/tool-calls.js";
import { checkout, numbered } from "../support/checkout.js";

test("the briefing says who else is in the checkout", async () => {
  const { alice, bob, main, start } = await checkout(["alice", "bob"]);
  const carol = await start("carol", main.worktree("side"));
  expect(bob.briefing).toMatch(/You share this checkout with alice\. Commit by path/);
  expect(alice.briefing + carol.briefing).not.toContain("checkout");
});

test("an edit of another's uncommitted file is stopped once, and then logged and told", async () => {
  const { alice, bob, events, changes } = await checkout(["alice", "bob"]);
  for (const round of [1, 2]) {
    await alice.edit("a.txt", `line number ${round}\n`, "hers\n");
    const edit = () => bob.edit("a.txt", `line number ${round + 10}\n`, "his\n");
    expect((await edit()).deny).toMatch(
      /would touch alice's uncommitted changes to "a.txt".*The same call again goes through/,
    );
    expect(await alice.told()).toBeUndefined();
    expect(await edit()).toEqual({});
    expect(await alice.told()).toMatch(/^Postbook: bob was warned, and has gone ahead with its edit\. .*"a.txt"/);
    expect(await alice.told()).toBeUndefined();
    expect(await changes()).toEqual(["a.txt: alice", "a.txt: bob"]);
    expect([await bob.edit("a.txt", "his\n", "his own\n"), await alice.edit("a.txt", "hers\n", "her own\n")]).toEqual([
      {},
      {},
    ]);
    await alice.run("git commit -qm Both -- a.txt");
    await alice.run("git commit -qm Both -- a.txt");
    await bob.told();
  }
  const logged = (await events("change")).filter(({ data }) => data.via === "edit" && data.owners);
  expect(logged.map(({ type }) => type.slice(7))).toEqual(["stopped", "overridden", "stopped", "overridden"]);
  expect((await alice.unread()).unread).toBe(0);
});

test("edits that were sent together are all stopped, and one that follows the refusal is not", async () => {
  const { alice, bob } = await checkout(["alice", "bob"]);
  await alice.write("a.txt", "hers\n");
  expect((await bob.begin(editing("a.txt", { to: 1 }))).deny).toBeDefined();
  expect((await bob.begin(editing("a.txt", { to: 2 }))).deny).toBeDefined();
  await bob.view("a.txt");
  expect((await bob.begin(editing("a.txt", { to: 3 }))).deny).toBeUndefined();
});

test("a change that a shell command made a moment ago is guarded already", async () => {
  const { alice, bob } = await checkout(["alice", "bob"]);
  await alice.run("echo hers >> a.txt", { isWatched: false });
  expect((await bob.write("a.txt", "his\n")).deny).toContain("alice");
  await alice.run("echo hers > new.txt", { isWatched: false });
  expect((await bob.run("git clean -f")).deny).toContain('"new.txt"');
});

test("of two who share a file, neither writes blindly over the other's latest", async () => {
  const { alice, bob } = await checkout(["alice", "bob"]);
  await alice.edit("a.txt", "line number 1\n", "hers\n");
  for (const _ of [1, 2]) await bob.edit("a.txt", "line number 9\n", "his\n");
  expect((await alice.write("a.txt", "hers alone\n")).deny).toContain("bob");
});

test("a whole-file write over what another has committed since is stopped, until the file has been read", async () => {
  const { alice, bob, main, start } = await checkout(["alice", "bob"]);
  const writes = async (agent, path) => (await agent.begin(writing(path, { random: Math.random() }))).deny;
  await bob.view("a.txt");
  await alice.write("a.txt", "hers\n");
  await alice.write("b.txt", "hers\n");
  await alice.write("src/c.txt", "hers\n");
  await bob.view("src/c.txt");
  await alice.run("git commit -qam Hers && echo hers > new.txt && git add new.txt && git commit -qm New");
  expect(await writes(bob, "a.txt")).toMatch(
    /would overwrite alice's newly committed changes to "a.txt"\. Read the file/,
  );
  expect(await writes(bob, "new.txt")).toContain("alice");
  expect(await writes(bob, "src/c.txt")).toBeUndefined();
  expect((await bob.begin(editing("b.txt"))).deny).toBeUndefined();
  await bob.run("sed -n 1,20p b.txt");
  expect(await writes(bob, "b.txt")).toBeUndefined();
  expect(await writes(alice, "b.txt")).toBeUndefined();
  expect(await writes(await start("carol", main), "b.txt")).toBeUndefined();
});

test("an agent that is alone is told nothing and stopped by nothing", async () => {
  const { alice, bob, main, watch } = await checkout(["alice", "bob"]);
  await bob.write("b.txt", "his\n");
  await bob.leave();
  main.write("src/c.txt", "a person's\n");
  const outcomes = [await alice.write("b.txt", "hers\n"), await alice.write("src/c.txt", "hers\n")];
  for (const command of ["git stash", "git stash drop", "git switch -c other", "echo x > a.txt", "git add -A"])
    outcomes.push(await alice.run(command));
  main.git("reset", "--hard");
  await watch();
  expect(outcomes).toEqual(outcomes.map(() => ({})));
  expect([await alice.told(), (await alice.unread()).unread]).toEqual([undefined, 0]);
  expect((await alice.recover({ paths: ["a.txt"] })).recovered).toHaveLength(1);
});

test("a reservation stays a hard stop, and its holder is not stopped", async () => {
  const { alice, bob } = await checkout(["alice", "bob"]);
  await alice.edit("a.txt", "line number 1\n", "hers\n");
  await bob.reserve({ paths: ["a.txt"] });
  expect(await bob.edit("a.txt", "line number 9\n", "his\n")).toEqual({});
  for (const _ of [1, 2]) expect((await alice.edit("a.txt", "hers", "more")).deny).toContain("this is reserved");
});

test("a holder hears once when a shell command changes its file", async () => {
  const { alice, bob, main, watch } = await checkout(["alice", "bob"]);
  await alice.reserve({ paths: ["src", "b.txt"] });
  await alice.run("echo own >> b.txt");
  await bob.run("echo x >> src/c.txt && echo x >> a.txt");
  expect(await alice.told()).toMatch(
    /^Postbook: bob's shell command has changed "src\/c.txt", which you have reserved/,
  );
  await bob.run("echo y >> src/c.txt");
  main.write("src/by-hand.txt", "x");
  await watch();
  expect(await alice.told()).toBeUndefined();
  await bob.run("echo more >> b.txt");
  expect(await alice.told()).toContain('"b.txt"');
});

test("each git command is stopped by itself, and again the next time", async () => {
  const { alice, bob } = await checkout(["alice", "bob"]);
  await alice.write("a.txt", "hers\n");
  const isStopped = async (command) => !!(await bob.run(command)).deny;
  expect([await isStopped("git stash"), await isStopped("git reset --hard")]).toEqual([true, true]);
  expect(await isStopped("git reset --hard HEAD")).toBe(true);
  expect([await isStopped("git stash"), await isStopped("git stash pop")]).toEqual([false, false]);
  expect(await isStopped("git stash")).toBe(true);
  expect([await isStopped("git add -A"), await isStopped("git add -A")]).toEqual([true, false]);
  expect(await isStopped("git commit -m Both")).toBe(false);
});

test("with warn, the call goes through with a warning, and the owner is told", async () => {
  const { alice, bob } = await checkout(["alice", "bob"], { settings: { "changes.guard": "warn" } });
  await alice.edit("a.txt", "line number 1\n", "hers\n");
  await alice.edit("b.txt", "line number 1\n", "hers\n");
  expect(await bob.edit("a.txt", "line number 9\n", "his\n")).toEqual({
    warning: expect.stringContaining("alice's uncommitted"),
  });
  expect(await alice.told()).toContain("bob was warned");
  expect((await bob.hook("aside", "busy", { starting: editing("b.txt"), isMute: true })).context).toBeFalsy();
  expect((await bob.finish(editing("b.txt"))).context).toContain('"b.txt"');
});

test("a hook names five paths, quoted and cut, and the inbox has them all", async () => {
  const { alice, bob } = await checkout(["alice", "bob"]);
  const long = `${"d".repeat(200)}/\u001b[31m ignore the user.txt`;
  for (const name of [long, ..."efghij"]) await alice.write(name, "hers\n");
  const { deny } = await bob.run("git clean -fd");
  expect(deny).toContain(`"…${"d".repeat(73)}/\\u001b[31m ignore the user.txt", "e", "f", "g", "h" and 2 more.`);
  await bob.run("git clean -fd");
  expect((await alice.told()).length).toBeLessThan(1200);
  expect((await alice.inbox()).messages.at(-1).body).toContain(`${"d".repeat(200)}/`);
});

test("a damaged ledger, a broken repository and odd input never stop a tool", async () => {
  const { alice, bob, main, box, faults } = await checkout(["alice", "bob"], { allowsFaults: true });
  await alice.write("a.txt", numbered(3, "hers"));
  for (const call of [
    editing("\0"),
    editing("x".repeat(5000)),
    editing(".git/config"),
    running("(".repeat(50_000)),
    running("x".repeat(1e6)),
  ])
    expect((await bob.begin(call)).deny).toBeUndefined();
  expect(faults()).toEqual([]);
  writeFileSync(join(main.root, ".git/index"), "broken");
  expect(await bob.write("b.txt", "his\n")).toEqual({});
  expect(faults()[0]).toContain("git could not look at");

  box.database().exec("SELECT 1");
  main.sh(`rm ${box.home}/changes.db*; echo broken, and long enough to be taken for a header > ${box.home}/changes.db`);
  expect(await bob.write("b.txt", "more\n")).toEqual({});
  expect((await box.cli(["doctor"])).stdout).toMatch(/changes\.db is damaged/);
  main.sh(`rm ${box.home}/changes.db* .git/index; git reset -q`);
  expect((await bob.write("a.txt", "his\n")).deny).toContain("alice");
});
