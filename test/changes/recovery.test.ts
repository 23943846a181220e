import { statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { running } from "../../src/harnesses/tool-calls.js";
import { LIMITS } from "../../src/limits.js";
import { survivingShare } from "../../src/operations/changes/survival.js";
import * as copies from "../../src/store/ledger/copies.js";
import { LedgerFile } from "../../src/store/ledger/ledger.js";
import { checkout, FILES, numbered } from "../support/checkout.js";
import { refusal, sandbox } from "../support/sandbox.js";

const HERS = FILES["a.txt"] + numbered(4, "hers");
const insist = async (agent, command) => [await agent.run(command), await agent.run(command)][0];
const isOwedWake = async (director, name) =>
  (await director.listSessions()).sessions.find(({ agent }) => agent === name).owed_seq !== null;

describe("what users have reported", () => {
  test("a pop from another worktree takes an agent's stash, and a reset then destroys it", async () => {
    const { alice, main, start } = await checkout(["alice"]);
    const bob = await start("bob", main.worktree("side"));
    await alice.write("a.txt", HERS);
    expect(await alice.run("git stash")).toEqual({});
    expect((await insist(bob, "git stash pop")).deny).toMatch(
      /git stash would take alice's stashed changes to ".*a.txt"/,
    );
    await bob.run("git reset --hard");
    expect(await alice.told()).toContain('bob has removed the stash with your uncommitted changes to "a.txt"');
    await alice.recover({ paths: ["a.txt"] });
    expect(main.read("a.txt")).toBe(HERS);
  });

  test("an agent stashes, another edits meanwhile, the pop fails and the stash is dropped", async () => {
    const { alice, bob, main } = await checkout(["alice", "bob"]);
    await alice.write("a.txt", HERS);
    await alice.run("git stash");
    await bob.edit("a.txt", "line number 20\n", "his last line\n");
    await alice.run("git stash pop");
    expect((await alice.run("git stash drop")).said).toMatch(
      /your uncommitted changes to "a.txt" are gone with their stash/,
    );
    expect(await refusal(alice.recover({ paths: ["a.txt"] }))).toMatchObject({
      code: "reserved",
      message: /bob's uncommitted/,
    });
    expect((await alice.recover({ paths: ["a.txt"] })).recovered).toMatchObject([{ path: "a.txt", replaced: true }]);
    expect(main.read("a.txt")).toBe(HERS);
    expect(await bob.told()).toContain('alice has destroyed your uncommitted changes to "a.txt"');
  });

  test("one agent switches the branch under another", async () => {
    const { alice, bob, main, watch } = await checkout(["alice", "bob"]);
    await alice.write("a.txt", HERS);
    expect(await bob.run("git switch -c feature")).toEqual({});
    expect(await alice.told()).toMatch(/^Postbook: bob has switched your checkout to the branch "feature"/);
    expect([await alice.told(), await bob.told()]).toEqual([undefined, undefined]);
    main.git("switch", "-q", "main");
    await watch();
    for (const agent of [alice, bob])
      expect(await agent.told()).toContain('someone has switched your checkout to the branch "main"');
  });
});

test("an overwrite wakes the owner, who recovers it and can undo that", async () => {
  const { alice, bob, main, director, changes } = await checkout(["alice", "bob"]);
  await alice.run(`printf '${HERS}' > a.txt && chmod +x a.txt`);
  await alice.hook("turn_end", "idle");
  for (const _ of [1, 2]) await bob.write("a.txt", "his\n");
  expect(await isOwedWake(director, "alice")).toBe(true);
  expect(await changes()).toEqual(["a.txt: bob"]);
  expect((await alice.recover()).recoverable).toMatchObject([{ path: "a.txt", agent: "alice", by: "bob" }]);

  main.sh("chmod -x a.txt");
  await director.recover({ paths: ["a.txt"] });
  expect([main.read("a.txt"), statSync(join(main.root, "a.txt")).mode & 0o100]).toEqual([HERS, 0o100]);
  expect(await changes()).toEqual(["a.txt: alice"]);
  await director.recover({ paths: ["a.txt"] });
  expect(main.read("a.txt")).toBe("his\n");
  expect(await changes()).toEqual(["a.txt: bob"]);
  await director.recover({ paths: ["a.txt"], of: "alice" });
  expect(main.read("a.txt")).toBe(HERS);
});

test("a person's discard starts no turn, and the next hook says to ask first", async () => {
  const { alice, main, director, watch } = await checkout(["alice", "bob"]);
  for (const isWatched of [true, false]) {
    await alice.write("a.txt", HERS);
    await alice.hook("turn_end", "idle");
    main.git("checkout", "--", ".");
    if (isWatched) await watch();
    expect(await isOwedWake(director, "alice")).toBe(false);
    expect(await alice.told()).toMatch(
      /changes to "a.txt" are gone\. The user may have discarded them on purpose, so ask/,
    );
    expect([await alice.told(), (await alice.unread()).unread]).toEqual([undefined, 0]);
  }
  await alice.recover({ paths: ["a.txt"] });
  expect(await refusal(alice.recover({ paths: ["a.txt"] }))).toMatchObject({ code: "not_found" });
  expect(main.read("a.txt")).toBe(HERS);
});

test.each([
  ["rm a.txt", "destroyed"],
  ["echo his > a.txt", "destroyed"],
  ["echo 'git reset --hard' | sh", "destroyed"],
  ["echo 'git stash' | sh", "stashed"],
])("what no parser could stop is recovered: %s", async (command, deed) => {
  const { alice, bob, main, director } = await checkout(["alice", "bob"]);
  await alice.write("a.txt", HERS);
  expect(await bob.run(command)).toEqual({});
  expect(await alice.told()).toContain(`bob has ${deed} your uncommitted changes to "a.txt"`);
  await director.recover({ paths: ["a.txt"] });
  expect(main.read("a.txt")).toBe(HERS);
});

test.each([
  "echo more >> a.txt",
  "sed -i 's/^/    /; s/$/;/' a.txt",
  "tr '\\n' ' ' < a.txt | fold -sw 50 > t && mv t a.txt",
  "touch a.txt && chmod +x a.txt",
  "mv a.txt renamed.txt",
  "echo 'git stash; git stash pop' | sh",
  "echo 'git commit -am Hers' | sh; echo his > a.txt",
])("this is no loss: %s", async (command) => {
  const { alice, bob } = await checkout(["alice", "bob"]);
  await alice.write("a.txt", HERS);
  await bob.run(command);
  expect([await alice.told(), (await alice.recover()).recoverable]).toEqual([undefined, []]);
});

test("work that another stashes and pops is its owner's again, also while the owner runs a command", async () => {
  const { alice, bob, changes } = await checkout(["alice", "bob"]);
  await alice.write("a.txt", HERS);
  await alice.write("new.txt", "hers\n");
  await alice.begin(running("npm test"));
  await insist(bob, "git stash -u");
  expect((await alice.finish(running("npm test"))).context).toContain(
    'bob has stashed your uncommitted changes to "a.txt", "new.txt"',
  );
  expect((await bob.run("git stash drop")).deny).toContain("alice's stashed");
  expect(await bob.run("git stash pop")).toEqual({});
  expect(await changes()).toEqual(["a.txt: alice", "new.txt: alice"]);
  expect([await alice.told(), (await alice.recover()).recoverable]).toEqual([undefined, []]);
});

test("each agent may take its own stash, and not the other's", async () => {
  const { alice, bob } = await checkout(["alice", "bob"]);
  for (const [agent, path] of [
    [alice, "a.txt"],
    [bob, "b.txt"],
  ]) {
    await agent.write(path, HERS);
    expect(await agent.run(`git stash push -- ${path}`)).toEqual({});
  }
  for (const command of ["git stash pop", "git stash drop stash@{0}", "git stash clear", "git stash branch x"])
    expect((await alice.run(command)).deny).toContain("bob's stashed");
  await alice.write("own.txt", "x\n");
  for (const command of ["git stash push -u -- own.txt && git stash pop", "git stash pop 'stash@{1}'"])
    expect(await alice.run(command)).toEqual({});
  expect(await bob.run("git stash pop")).toEqual({});
});

test("the work of a removed worktree comes back to the caller's", async () => {
  const { alice, main, start } = await checkout(["alice"]);
  const bob = await start("bob", main.worktree("side"));
  await bob.write("src/new.txt", "his\n");
  expect((await insist(alice, "git worktree remove --force ../side")).deny).toContain("would destroy bob's");
  expect((await bob.inbox()).messages.at(-1).subject).toBe("alice has destroyed your changes to 1 file");
  expect((await alice.recover({ paths: ["src/new.txt"] })).recovered).toMatchObject([
    { worktree: main.root, agent: "bob" },
  ]);
  expect(main.read("src/new.txt")).toBe("his\n");
});

test("a rebase in progress is no change of branch and no loss", async () => {
  const { alice, bob, main, changes } = await checkout(["alice", "bob"]);
  main.sh(
    "git branch old && echo one > a.txt && git commit -qam One && git checkout -q old && echo two > a.txt && git commit -qam Two",
  );
  await bob.run("true");
  await Promise.all([alice.told(), bob.told()]);
  await alice.write("new.txt", "hers\n");
  await bob.run("git rebase main");
  expect(await changes()).toEqual(["a.txt: bob", "new.txt: alice"]);
  expect(await bob.run("git rebase --abort")).toEqual({});
  expect([await alice.told(), await bob.told(), await changes()]).toEqual([undefined, undefined, ["new.txt: alice"]]);
});

test("recover obeys reservations, is all or nothing, and never writes through a link", async () => {
  const { alice, bob, main, box, watch } = await checkout(["alice", "bob"]);
  for (const path of ["a.txt", "deep/new.txt"]) await alice.write(path, HERS);
  main.sh(`git checkout -q . && rm -r deep && ln -s ${box.folder("outside")} deep`);
  await watch();
  expect(await refusal(alice.recover({ paths: ["a.txt", "b.txt"] }))).toMatchObject({
    code: "not_found",
    message: /b\.txt/,
  });
  expect(await refusal(alice.recover({ paths: ["."] }))).toMatchObject({ code: "forbidden", message: /link/ });
  await bob.reserve({ paths: ["a.txt"] });
  for (const _ of [1, 2])
    expect(await refusal(alice.recover({ paths: ["a.txt"] }))).toMatchObject({ code: "reserved" });
  expect([main.read("a.txt"), main.read("deep/new.txt")]).toEqual([FILES["a.txt"], null]);

  await bob.release();
  main.sh("rm deep");
  const { stdout } = await box.cli(["recover", "../a.txt", "deep/new.txt"], { cwd: join(main.root, "src") });
  expect(stdout).toBe("Recovered a.txt (alice's)\nRecovered deep/new.txt (alice's)\n");
});

test("copies keep within their total and their age, and the largest go first", async () => {
  const file = new LedgerFile(sandbox().root);
  const ledger = await file.open();
  const keep = (path, bytes, at) => {
    const owner = { worktree: "/w", path, origin: "o", repository: "r", agent: "a", base: null };
    const id = copies.keep(ledger, owner, { stamp: "s", mode: 0o100644, content: Buffer.alloc(bytes) }, at);
    copies.markLost(ledger, { id, agent: "a", lost_at: at, lost_by: null, stash: null });
  };
  const now = LIMITS.copySeconds * 1000 + 10;
  keep("too old", 10, 5);
  keep("small", 10, 20);
  for (let index = 0; index <= LIMITS.allCopiesBytes / LIMITS.copyBytes; index++)
    keep(`large ${index}`, LIMITS.copyBytes, now);
  copies.prune(ledger, now);
  const kept = copies.lost(ledger).filter(copies.isWhole);
  expect(kept.filter(({ bytes }) => bytes === 10).map(({ path }) => path)).toEqual(["small"]);
  expect(ledger.value("SELECT sum(length(content)) FROM contents")).toBe(LIMITS.allCopiesBytes - LIMITS.copyBytes + 10);
  await file.close();
});

test("work survives whatever is added around it, and never its own removal", () => {
  const lines = (word) =>
    fc.uniqueArray(fc.nat(999), { minLength: 1 }).map((all) => all.map((each) => `${word} ${each} end\n`));
  const text = (...parts) => Buffer.from(parts.flat().join(""));
  fc.assert(
    fc.property(lines("base"), lines("work"), lines("other"), (base, work, other) => {
      const shareIn = (now) => survivingShare(text(base), text(base, work), now);
      expect([text(other, work, base), text(base, other), text(base), null].map(shareIn)).toEqual([1, 0, 0, 0]);
    }),
    { seed: 18 },
  );
});
