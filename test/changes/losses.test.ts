import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { running } from "../../src/harnesses/tool-calls.js";
import { checkout, folderOf, numbered, repositoryIn } from "../support/checkout.js";

const lostIn = async (agent) => (await agent.recover()).recoverable.map(({ path, agent, by }) => [path, agent, by]);

test("a stale copy that takes a third of the work is a loss, and the rest stays its owner's", async () => {
  const { alice, bob, main, changes, director } = await checkout(["alice", "bob"]);
  await alice.write("a.txt", numbered(30, "hers"));
  await bob.run("cp a.txt ../kept");
  await alice.write("a.txt", numbered(45, "hers"));
  await bob.run("cp ../kept a.txt");
  expect(await alice.told()).toContain('bob has destroyed your uncommitted changes to "a.txt" (in part)');
  expect(await changes()).toContain("a.txt: alice");
  await director.recover({ paths: ["a.txt"] });
  expect(main.read("a.txt")).toBe(numbered(45, "hers"));
});

test("a formatter's run makes no owner, and a person's rewording of a line is no loss", async () => {
  const { alice, bob, main, changes, watch } = await checkout(["alice", "bob"]);
  await alice.write("new.txt", numbered(10, "hers"));
  await bob.run("sed -i 's/^/  /' new.txt");
  main.sh("sed -i 's/hers number 3/mine/' new.txt");
  await watch();
  expect([await changes(), await alice.told()]).toEqual([["new.txt: alice"], undefined]);
});

test("work that is only an indent or a mode can be lost too", async () => {
  const { alice, bob, main, watch } = await checkout(["alice", "bob"]);
  await alice.edit("a.txt", "line number 3\n", "    line number 3\n");
  await alice.run("chmod +x b.txt");
  await bob.run("git show HEAD:a.txt | sed s/^line.number.9/his/ > a.txt");
  chmodSync(join(main.root, "b.txt"), 0o644);
  await watch();
  expect((await lostIn(alice)).sort()).toEqual([
    ["a.txt", "alice", "bob"],
    ["b.txt", "alice", null],
  ]);
});

test("a deletion is not blamed on whoever next makes a file in that folder", async () => {
  const { alice, bob, main, changes } = await checkout(["alice", "bob"]);
  for (const path of ["one.txt", "src/two.txt"]) await alice.write(path, "hers\n");
  await bob.run("rm one.txt", { isWatched: false });
  await alice.run("touch out.log");
  main.sh("rm src/two.txt src/c.txt");
  await bob.run("echo his > src/other.txt");
  expect(await lostIn(alice)).toEqual([
    ["src/two.txt", "alice", null],
    ["one.txt", "alice", "bob"],
  ]);
  expect(await changes()).toEqual(["src/other.txt: bob", "src/c.txt: null"]);
});

test("what appears while two agents run commands is nobody's, and can still be recovered, each time", async () => {
  const { alice, bob, main, changes, watch, director } = await checkout(["alice", "bob"]);
  for (const text of ["first", "second"]) {
    await bob.begin(running("npm test"));
    await alice.run(`echo ${text} > made.txt; echo ${text} > kept.txt`);
    await bob.finish(running("npm test"));
    expect(await changes({ paths: ["made.txt"] })).toEqual(["made.txt: null"]);
    main.sh("git add kept.txt && git commit -qm Kept && git clean -f");
    await watch();
    expect(await lostIn(director)).toEqual([["made.txt", null, null]]);
    await director.recover({ paths: ["."] });
    expect(main.read("made.txt")).toBe(`${text}\n`);
  }
});

test("a command that outlasts its turn owns nothing", async () => {
  const { alice, main, changes } = await checkout(["alice"]);
  await alice.begin(running("npm run dev"));
  main.write("mine.txt", "a person's\n");
  await alice.hook("turn_end", "idle");
  expect(await changes()).toEqual(["mine.txt: null"]);
});

test("a folder's recovery leaves alone what its agent threw away, and a copy that undoes a commit says so", async () => {
  const { alice, bob, main } = await checkout(["alice", "bob"]);
  await alice.write("src/c.txt", "first try\n");
  await alice.run("git checkout src/c.txt");
  await alice.run("echo better > src/c.txt && git commit -qam Better");
  await alice.write("src/keep.txt ", "hers\n");
  await bob.run("rm 'src/keep.txt '");
  const { recovered, warning } = await alice.recover({ paths: ["src"] });
  expect([recovered.map(({ path }) => path), warning]).toEqual([["src/keep.txt "], undefined]);
  expect(main.read("src/c.txt")).toBe("better\n");
  expect((await alice.recover({ paths: ["src/c.txt"] })).warning).toContain("older than the last commit");
});

test("a file that is moved and changed a little stays its owner's", async () => {
  const { alice, bob, changes } = await checkout(["alice", "bob"]);
  await alice.write("old.txt", numbered(9, "hers"));
  await bob.run("sed s/number.5/his/ old.txt > new.txt && rm old.txt");
  expect([(await changes()).sort(), await alice.told()]).toEqual([["new.txt: alice", "new.txt: bob"], undefined]);
});

test.each(["git submodule update --force", "git reset --hard --recurse-submodules"])(
  "%s is stopped for work in a submodule, and its owner is told",
  async (command) => {
    const { alice, bob, main, box, changes } = await checkout(["alice", "bob"]);
    const { root } = repositoryIn(box, { "l.txt": "library\n" }, "library");
    main.sh(`git -c protocol.file.allow=always submodule add ${root} lib && git commit -qm Library`);
    await alice.write("lib/l.txt", "hers\n");
    expect(await changes()).toContain("l.txt: alice");
    expect((await bob.run(command)).deny).toContain("would destroy alice's");
    await bob.run(command);
    expect(await alice.told()).toContain("bob has destroyed");
    expect(await lostIn(alice)).toEqual([["l.txt", "alice", "bob"]]);
    await alice.recover({ paths: ["lib/l.txt"] });
    expect(folderOf(box, join(main.root, "lib")).read("l.txt")).toBe("hers\n");
  },
);

test("an empty .git, as Codex's sandbox leaves one, is no repository", async () => {
  const { alice, main, changes } = await checkout(["alice"]);
  main.sh("mkdir src/.git");
  await alice.write("src/new.txt", "hers\n");
  expect(await changes()).toEqual(["src/new.txt: alice"]);
});

test("a search is no reading, and an autostash is a stash", async () => {
  const { alice, bob } = await checkout(["alice", "bob"]);
  await bob.view("a.txt");
  await alice.run("echo hers >> a.txt && git commit -qam Hers");
  await bob.run("grep -c line a.txt; head -1 a.txt");
  expect((await bob.write("a.txt", "his\n")).deny).toContain("newly committed");
  await alice.write("b.txt", "hers\n");
  expect((await bob.run("git pull --rebase --autostash")).deny).toContain("would hide alice's");
});
