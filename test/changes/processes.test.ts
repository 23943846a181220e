import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { numbered, repositoryIn } from "../support/checkout.js";
import { filesHolding } from "../support/files-holding.js";
import { sandbox } from "../support/sandbox.js";
import { claudeStandIn, hooksOf } from "../support/stand-ins.js";

const HERS = numbered(20, "hers");
const refusalIn = (output) => output?.hookSpecificOutput?.permissionDecisionReason;

/** Claude Code's tools, run between real hook processes. Each gives its refusal, if there was one. */
async function claude(box, folder, name) {
  const session = await claudeStandIn(box, { cwd: folder.root, env: name && { POSTBOOK_AGENT: name } });
  await session.hook("SessionStart");
  async function use(call, work) {
    const refusal = refusalIn(await session.hook("PreToolUse", call));
    if (refusal) return refusal;
    work();
    await session.hook("PostToolBatch", { tool_calls: [call] });
  }
  return Object.assign(session, {
    write: (path, content) =>
      use({ tool_name: "Write", tool_input: { file_path: join(folder.root, path), content } }, () =>
        folder.write(path, content),
      ),
    run: (command) => use({ tool_name: "Bash", tool_input: { command } }, () => folder.sh(command)),
    told: async () => (await session.hook("PostToolBatch"))?.hookSpecificOutput.additionalContext ?? "",
  });
}

async function pair() {
  const box = sandbox();
  const main = repositoryIn(box);
  const [alice, bob] = [await claude(box, main, "alice"), await claude(box, main, "bob")];
  const bus = await box.bus();
  const logged = async (type) => (await bus.log({ type })).events.map(({ data }) => data);
  return { box, main, alice, bob, bus, logged };
}

test("with no server running, a shell command's change is still recorded and copied", async () => {
  const { box, main, alice, logged } = await pair();
  await alice.run("echo generated > made.txt");
  await expect.poll(() => logged("change.started")).toMatchObject([{ paths: ["made.txt"] }]);
  await expect.poll(() => filesHolding(box, "generated")).not.toEqual([]);
  main.sh("git clean -f");
  await box.json(["recover", "made.txt"], { cwd: main.root });
  expect(main.read("made.txt")).toBe("generated\n");
});

test("a session's server finds a person's discard, and its tools bring the work back, also after a restart", async () => {
  const { main, alice, logged } = await pair();
  for (const content of [HERS, "second thoughts\n"]) {
    await alice.write("a.txt", content);
    const before = (await logged("change.ended")).length;
    main.git("checkout", "a.txt");
    const server = await alice.mcp();
    await expect
      .poll(async () => (await logged("change.ended")).slice(before), { timeout: 60_000 })
      .toMatchObject([{ reason: "lost" }]);
    expect(await alice.told()).toMatch(/"a\.txt".*ask/s);
    expect(await alice.told()).toBe("");
    expect((await server.call("recover", {})).recoverable[0]).toMatchObject({ path: "a.txt", agent: "alice" });
    await server.call("recover", { paths: ["a.txt"] });
    expect(main.read("a.txt")).toBe(content);
    expect((await server.call("list_changes", {})).changes).toMatchObject([{ path: "a.txt", agent: "alice" }]);
    await server.close();
  }
});

test("the stop holds while the log is locked, and for a session with no name", async () => {
  const { box, main, alice, bob } = await pair();
  await alice.write("a.txt", HERS);
  const headless = hooksOf(box, "claude-code", { cwd: main.root, env: { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" } });
  const reset = { tool_name: "Bash", tool_input: { command: "git reset --hard" } };
  expect(refusalIn(await headless.hook("PreToolUse", reset))).toContain("would destroy alice's");
  expect(refusalIn(await headless.hook("PreToolUse", reset))).toBeUndefined();

  await alice.shell("reserve", join(main.root, "b.txt"));
  const database = box.database();
  database.exec("BEGIN IMMEDIATE");
  expect(await bob.run("git stash")).toContain("would hide alice's");
  expect(await bob.write("a.txt", "his\n")).toContain("would overwrite alice's");
  expect(await bob.write("b.txt", "his\n")).toContain("alice holds b.txt");
  database.exec("ROLLBACK");
});

test("a broken file of copies stops no edit, and doctor names the fault", async () => {
  const { box, main, alice, bob } = await pair();
  await alice.write("a.txt", HERS);
  for (const suffix of ["", "-wal"])
    writeFileSync(join(box.home, `changes.db${suffix}`), "not a database ".repeat(999));
  expect([await bob.write("b.txt", "his\n"), await bob.run("ls")]).toEqual([undefined, undefined]);
  expect(main.read("b.txt")).toBe("his\n");
  expect(JSON.stringify(await box.json(["doctor"]))).toContain("changes.db");
});

test("a purge removes the copies", async () => {
  const { box, alice, bob } = await pair();
  await alice.write("secret.txt", "hunter2 hunter2\n");
  expect(filesHolding(box, "hunter2").map((path) => path.replace(/.*\/|-wal$/g, ""))).toContain("changes.db");
  expect(filesHolding(box, "hunter2").join()).not.toContain("postbook.db");
  await Promise.all([alice.kill(), bob.kill()]);
  await box.json(["uninstall", "--all", "--purge", "--yes"]);
  expect(existsSync(box.home)).toBe(false);
});

test.each([
  ["claude-code", ".claude/settings.json"],
  ["codex", ".codex/hooks.json"],
])("doctor names the hook that an older install of %s lacks, and install only adds it", async (harness, file) => {
  const box = sandbox();
  const path = join(box.root, file);
  const install = () => box.json(["install", "--yes", "--harness", harness]);
  const read = () => JSON.parse(readFileSync(path, "utf8"));
  await install();
  const [current, older] = [read(), read()];
  expect(older.hooks.PreToolUse.pop().matcher).toContain("Bash");
  writeFileSync(path, JSON.stringify(older));
  expect(JSON.stringify(await box.json(["doctor"]))).toMatch(/hooks.PreToolUse lacks the hook for Bash/);
  await install();
  expect(read()).toEqual(current);
});
