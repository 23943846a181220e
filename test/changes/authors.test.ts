import { chmodSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { editing, running, writing } from "../../src/harnesses/tool-calls.js";
import { LIMITS } from "../../src/limits.js";
import { checkout, numbered, repositoryIn } from "../support/checkout.js";
import { filesHolding } from "../support/files-holding.js";
import { HANDOFF } from "../support/sandbox.js";

test("edits and shell commands are their agent's, and a person's edit is nobody's", async () => {
  const { alice, bob, main, changes } = await checkout(["alice", "bob"]);
  await alice.edit("a.txt", "line number 3", "third");
  await bob.run("echo new > src/new.txt && rm b.txt");
  main.write("src/c.txt", "by hand\n");
  await alice.run("true");
  expect(await changes()).toEqual(["a.txt: alice", "b.txt: bob", "src/new.txt: bob", "src/c.txt: null"]);
  expect(await changes({ paths: ["src"] })).toEqual(["src/new.txt: bob", "src/c.txt: null"]);
  expect(await changes({ paths: ["*.txt"] })).toEqual(["a.txt: alice", "b.txt: bob"]);
});

test("a hundred edits of one file log one event, and no content", async () => {
  const { alice, events, watch, director } = await checkout(["alice"]);
  for (let edit = 0; edit < 100; edit++) await alice.write("a.txt", `secret version ${edit}\n`);
  await watch();
  expect((await events("change")).map(({ type, data }) => [type, data.paths])).toEqual([["change.started", ["a.txt"]]]);
  expect((await director.exportPage({})).text).not.toContain("secret version");
});

test("a change that appears while two agents run commands is nobody's", async () => {
  const { alice, bob, changes } = await checkout(["alice", "bob"]);
  await bob.begin(running("npm test"));
  await alice.run("echo x > either.txt");
  await alice.write("named.txt", "an edit tool names its file\n");
  await bob.finish(running("npm test"));
  await alice.run("echo y > later.txt");
  expect(await changes()).toEqual(["later.txt: alice", "named.txt: alice", "either.txt: null"]);
});

test("an old deletion, a refused edit and an interrupted command make nobody an author", async () => {
  const { alice, main, changes } = await checkout(["alice"]);
  main.sh("rm b.txt");
  await alice.told();
  await changes();
  await alice.run("echo x > new.txt");
  await alice.begin(editing("a.txt"));
  await alice.finish(editing("a.txt"));
  main.write("a.txt", "by hand\n");
  await alice.begin(running("sleep 100"));
  main.write("src/c.txt", "by hand, after Esc\n");
  await alice.told();
  expect(await changes()).toEqual(["new.txt: alice", "a.txt: null", "b.txt: null", "src/c.txt: null"]);
});

test("a command that its harness never ended stops making others' changes doubtful", async () => {
  const { alice, bob, changes, watch } = await checkout(["alice", "bob"]);
  await bob.begin(running("sleep 100"));
  await bob.hook("aside", "interrupted");
  await alice.run("true");
  await watch();
  await alice.run("echo x > new.txt");
  expect(await changes()).toEqual(["new.txt: alice"]);
});

test("a file is judged where it lies", async () => {
  const { alice, main, start, director, box } = await checkout(["alice"]);
  const side = main.worktree("side");
  await start("bob", side);
  const other = repositoryIn(box, undefined, "other");
  await alice.write("../side/edited.txt", "x\n");
  await alice.run(`echo x > ${side.root}/named.txt`);
  await alice.run("cd ../side && echo x > entered.txt");
  await alice.write("../other/far.txt", "x\n");
  await alice.write("../outside.txt", "x\n");
  const { changes } = await director.listChanges({ all: true });
  expect(changes.map(({ path, agent, worktree }) => [path, agent, worktree]).sort()).toEqual([
    ["edited.txt", "alice", side.root],
    ["entered.txt", "alice", side.root],
    ["far.txt", "alice", other.root],
    ["named.txt", "alice", side.root],
  ]);
});

test("a change ends when it is committed or taken back, and can start again", async () => {
  const { alice, bob, main, changes, events, watch } = await checkout(["alice", "bob"]);
  await alice.write("a.txt", "one\n");
  await alice.run("git commit -qm One -- a.txt");
  await alice.write("a.txt", "two\n");
  await alice.write("a.txt", "one\n");
  await watch();
  await alice.write("a.txt", "three\n");
  await alice.run("git checkout -q -- a.txt");
  await alice.write("a.txt", "four\n");
  main.git("commit", "-qam", "By hand");
  await watch();
  await alice.run("echo five > a.txt && git commit -qm Five -- a.txt");
  await alice.write("a.txt", "six\n");
  await alice.run("git switch -qc six && git commit -qm Six -- a.txt && git switch -q main");
  expect(await changes()).toEqual([]);
  const reasons = (await events("change.ended")).map(({ data }) => data.reason);
  expect(reasons).toEqual(["committed", "reverted", "reverted", "committed", "committed", "committed"]);
  expect([await alice.told(), await bob.told()]).toEqual([undefined, undefined]);
});

test("any name, a link, a binary, a huge file and a moved folder are followed", async () => {
  const { alice, main, changes, director, watch } = await checkout(["alice", "bob"]);
  const names = ["with space.txt", "line\nbreak.txt", "日本語/ファイル.txt", ":(top)*.txt", '"quoted".txt', "-n"];
  for (const name of names) await alice.write(name, `work in ${name}\n`);
  await alice.write("picture.bin", Buffer.from([0, 255, 1]));
  await alice.run(`head -c ${LIMITS.copyBytes + 1} /dev/zero > huge.bin; ln -s a.txt link; printf x > $'\\xff'`);
  await alice.run("mv src moved");
  const own = [...names, "picture.bin", "huge.bin", "link", "src/c.txt", "moved/c.txt"];
  expect((await changes()).sort()).toEqual([...own.map((name) => `${name}: alice`), "\ufffd: null"].sort());

  main.sh("git clean -qfd && git checkout -q .");
  await watch();
  expect(await alice.told()).toMatch(/are gone/);
  expect((await alice.inbox()).messages[0].body).toContain('"huge.bin" (no copy)');
  await director.recover({ paths: ["."] });
  for (const name of names) expect(main.read(name)).toBe(`work in ${name}\n`);
  expect(main.sh("readlink link; od -An -tu1 picture.bin; ls src").stdout.split(/\s+/).join(" ")).toBe(
    "a.txt 0 255 1 ",
  );
});

test("an ignored file is never copied, and a copy goes once its file is ignored", async () => {
  const { alice, box, changes, events } = await checkout(["alice"]);
  await alice.write("debug.log", "a token in a log\n");
  await alice.run("echo another token > shell.log");
  await alice.write(".env", "KEY=1\n");
  await alice.run("echo .env >> .gitignore");
  expect(await changes()).toEqual([".gitignore: alice"]);
  expect(filesHolding(box, "a token in a log").concat(filesHolding(box, "another token"))).toEqual([]);
  expect((await events("change.ended")).map(({ data }) => data.reason)).toEqual(["ignored"]);
  expect((await alice.recover()).recoverable).toEqual([]);
});

test("a submodule is a worktree of its own", async () => {
  const { alice, bob, main, box, director } = await checkout(["alice", "bob"]);
  const library = repositoryIn(box, undefined, "library");
  main.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib");
  main.git("commit", "-qm", "Library");
  await alice.write("lib/a.txt", "in the submodule\n");
  const { changes } = await director.listChanges({ all: true });
  expect(changes).toMatchObject([{ path: "a.txt", agent: "alice", worktree: join(main.root, "lib") }]);
  expect((await bob.write("lib/a.txt", "over it\n")).deny).toContain("alice");
  expect((await bob.run("git -C lib reset --hard")).deny).toContain("alice");
  expect((await bob.run("git reset --hard")).deny).toBeUndefined();
});

test("a repository with no commit yet is followed too", async () => {
  const { main, start, changes } = await checkout([]);
  main.sh("git checkout -q --orphan fresh && git rm -qrf .");
  const [alice, bob] = [await start("alice"), await start("bob")];
  await alice.write("first.txt", "x\n");
  expect((await bob.run("git clean -f")).deny).toContain("alice");
  await alice.run("git add first.txt && git commit -qm First");
  expect(await changes()).toEqual([]);
});

test("past the limit, a command's files have no agent, and an edit still has", async () => {
  const { alice, director } = await checkout(["alice"]);
  await alice.run(`mkdir out && cd out && seq ${LIMITS.changedFiles + 50} | xargs touch`);
  await alice.write("a.txt", "x\n");
  const listed = [];
  for (let cursor = ""; cursor !== undefined; ) {
    const page = await director.listChanges({ cursor });
    listed.push(...page.changes);
    cursor = page.next_cursor;
  }
  expect(new Set(listed.map(({ path }) => path)).size).toBe(LIMITS.changedFiles + 51);
  expect(listed.filter(({ agent }) => agent === "alice")).toHaveLength(LIMITS.changedFiles + 1);
});

test("a handoff lists its sender's changes, and accepting it passes them on", async () => {
  const { alice, bob, carol, changes, director } = await checkout(["alice", "bob", "carol"]);
  await alice.write("a.txt", "x\n");
  await alice.run("echo y > b.txt", { isWatched: false });
  const { id } = await alice.handoff({ to: "bob", ...HANDOFF, files: ["a.txt: the endpoint"] });
  await alice.write("later.txt", "z\n");
  expect((await bob.inbox()).messages[0].body).toContain("Files:\n  - a.txt: the endpoint\n  - b.txt: uncommitted\n");
  await bob.ack({ ids: [id] });
  expect(await changes()).toEqual(["a.txt: bob", "b.txt: bob", "later.txt: alice"]);
  expect((await bob.edit("a.txt", "x", "more")).deny).toBeUndefined();

  await director.reassign({ from: "bob", to: "carol" });
  expect(await changes()).toEqual(["a.txt: carol", "b.txt: carol", "later.txt: alice"]);
  await alice.run("rm b.txt");
  expect(await carol.told()).toContain('alice has destroyed your uncommitted changes to "b.txt"');
});

test("the overview and inspect tell what each agent has changed, committed and lost", async () => {
  const { alice, bob, box, main } = await checkout(["alice", "bob"]);
  await alice.reserve({ paths: ["a.txt"] });
  await alice.write("a.txt", "x\n");
  await alice.run("git commit -qm One -- a.txt");
  await alice.release();
  await alice.write("gone.txt", "x\n");
  await bob.edit("a.txt", "x", "y");
  await bob.run("rm gone.txt");
  const cli = async (...args) => (await box.cli(args, { cwd: join(main.root, "src") })).stdout;
  expect(await cli()).toMatch(
    /alice.*\n +committed 1 file: a.txt\n +lost 1 file \(postbook recover\): gone.txt\n +bob.*\n +changed 1 file: a.txt/,
  );
  const story = await cli("inspect", "../a.txt");
  expect(story).toContain("bob has changed it in");
  expect(story.match(/\b(change|reservation)\.\w+/g)).toEqual([
    ...["reservation.granted", "change.started", "change.ended", "reservation.ended", "change.started"],
  ]);
  expect(await cli("changes")).toMatch(/bob +modified +a.txt/);
  expect((await box.cli(["inspect", "c.txt"], { cwd: main.root })).stderr).toContain("the path of a file");
});

test("looking changes nothing in the repository", async () => {
  const { alice, main, start, director, watch } = await checkout(["alice"]);
  const bob = await start("bob", main.worktree("side"));
  writeFileSync(join(main.root, ".git/hooks/post-index-change"), "#!/bin/sh\ntouch .git/hook-ran\n");
  chmodSync(join(main.root, ".git/hooks/post-index-change"), 0o755);
  symlinkSync("a.txt", join(main.root, "link"));
  const state = () => main.sh("find .git -type f -print0 | sort -z | xargs -0 sha1sum").stdout;
  const before = state();
  main.sh("touch b.txt");
  await alice.write("a.txt", numbered(3, "alice"));
  await bob.write("a.txt", numbered(3, "bob"));
  await bob.begin(writing("../shop/a.txt"));
  await watch();
  expect((await director.listConflicts()).conflicts).toHaveLength(1);
  expect(state()).toBe(before);
});

test("with the guard off, nothing is recorded, copied or stopped", async () => {
  const { alice, bob, box, events, director } = await checkout(["alice", "bob"], {
    settings: { "changes.guard": "off" },
  });
  await alice.write("a.txt", "not to be kept\n");
  expect(await bob.write("b.txt", "y\n")).toEqual({});
  expect(await director.listChanges()).toMatchObject({
    changes: [{ agent: null }, { agent: null }],
    warning: /doctor/,
  });
  expect(await bob.run("git reset --hard")).toEqual({});
  expect(await events("change")).toEqual([]);
  expect(filesHolding(box, "not to be kept")).toEqual([]);
  expect((await box.cli(["config", "changes.guard", "maybe"])).stderr).toContain("one of stop, warn, off");
});
