import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { claudeStandIn } from "../support/stand-ins.js";

/** A process that takes the write lock, and is then stopped as by Ctrl-Z. */
async function stoppedWriter(box) {
  const script = `new (require(process.argv[1]))(process.argv[2]).exec("BEGIN IMMEDIATE"); console.log(); setInterval(() => {}, 1000)`;
  const writer = box.start(process.execPath, [
    "-e",
    script,
    createRequire(import.meta.url).resolve("better-sqlite3"),
    box.store,
  ]);
  await once(writer.stdout, "data");
  writer.kill("SIGSTOP");
  return writer;
}

test("while a stopped process holds the lock, mail can be read and reservations hold", async () => {
  const box = sandbox();
  const cwd = box.repository("shop");
  const bus = await box.bus({ agents: ["alice", "bob"], cwd });
  const claude = await claudeStandIn(box, { cwd });
  await claude.hook("SessionStart");
  await bus.as("alice", { cwd }).reserve({ paths: ["a.ts"] });
  await bus.as("alice").send({ to: "bob", body: "Still readable" });
  writeFileSync(join(cwd, "a.ts"), "");
  box.git(cwd, "add", "a.ts");
  const writer = await stoppedWriter(box);

  const edit = (file) => claude.hook("PreToolUse", { tool_name: "Write", tool_input: { file_path: join(cwd, file) } });
  const [reserved, free, inbox, guard, waited] = await Promise.all([
    edit("a.ts"),
    edit("b.ts"),
    box.cli(["inbox", "--as", "bob"]),
    box.cli(["guard", "check", "--as", "bob"], { cwd }),
    bus.as("bob").wait(),
  ]);
  expect([reserved.hookSpecificOutput.permissionDecision, free]).toEqual(["deny", undefined]);
  expect(inbox).toMatchObject({ status: 0, stdout: expect.stringContaining("Still readable") });
  expect(inbox.stderr).toContain(`This mail stays unread. Process ${writer.pid} has kept`);
  expect(guard.stdout).toContain("alice");
  expect([guard.status === 0, waited.unread]).toEqual([false, 1]);

  writer.kill("SIGKILL");
  await writer.closed;
  expect(await bus.as("bob").inbox()).toMatchObject({ messages: [{ body: "Still readable" }], unread: 0 });
});
