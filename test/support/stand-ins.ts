import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A captured payload, moved to this folder and session. */
export function payload(harness, name, { cwd, id, ...changes }) {
  const captured = readFileSync(new URL(`../fixtures/payloads/${harness}/${name}.json`, import.meta.url), "utf8");
  const parsed = JSON.parse(captured.replace(/\/home\/dev\/proj(\/sub)?/g, cwd));
  const idField = parsed.parentAgentId ? "parentAgentId" : harness === "copilot" ? "sessionId" : "session_id";
  return JSON.stringify({ ...parsed, [idField]: id, ...changes });
}

/** Plays captured payloads to `postbook hook`. Each call gives what the hook printed, and fails unless it exits 0. */
export function hooksOf(box, harness, { cwd, id = randomUUID(), env } = {}) {
  const session = { id, env };
  session.hook = async (name, changes) => {
    const event = harness === "copilot" ? [name.split(".")[0]] : [];
    const input = payload(harness, name, { cwd, id: session.id, ...changes });
    const { status, stdout, stderr } = await box.cli(["hook", harness, ...event], { cwd, input, env });
    if (status !== 0 || stderr) throw new Error(`The hook ended with ${status}: ${stderr}`);
    return stdout === "" ? undefined : JSON.parse(stdout);
  };
  return session;
}

/** A process and an inbox socket that stand for Claude Code, with its hooks, its server and its shell. */
export async function claudeStandIn(box, { cwd, id = randomUUID(), env: more } = {}) {
  const harness = box.start("sleep", ["600"]);
  const socket = join(box.root, `${harness.pid}.sock`);
  const received = [];
  const inbox = createServer(async (connection) =>
    received.push((await text(connection)).trim().split("\n").map(JSON.parse)),
  );
  inbox.listen(socket);
  onTestFinished(() => inbox.close());
  const shared = {
    CLAUDE_CODE_SESSION_ID: id,
    CLAUDE_CODE_MESSAGING_SOCKET: socket,
    CLAUDE_CODE_MESSAGING_TOKEN: "token",
    ...more,
  };
  const session = hooksOf(box, "claude-code", { cwd, id, env: { ...shared, CLAUDE_PID: String(harness.pid) } });
  return Object.assign(session, {
    inbox,
    received,
    mcp: () => box.mcp({ cwd, name: "claude-code", env: shared }),
    shell: (...args) => box.json(args, { cwd, env: session.env }),
    async kill() {
      harness.kill("SIGKILL");
      await harness.closed;
    },
  });
}

/** A `codex` command that notes its arguments, and then does what `script` says. */
export function codexCommand(box, script = "") {
  const calls = join(box.root, "codex-calls");
  writeFileSync(join(box.root, "bin/codex"), `#!/bin/sh\necho "$*" >> '${calls}'\n${script}\n`, { mode: 0o755 });
  return () => (existsSync(calls) ? readFileSync(calls, "utf8").trim().split("\n") : []);
}

export async function wakeEvents(bus) {
  return (await bus.log({ type: "wake", limit: 1000 })).events.map(({ type }) => type.replace("wake.", ""));
}
