import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { POSTBOOK } from "../scripts/scratch.mjs";
import { compare, mailbox, now } from "./measure.mjs";

const HANDSHAKE = [
  {
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } },
  },
  { method: "notifications/initialized" },
  { id: 2, method: "tools/list" },
];

async function untilToolsAreListed(options, signal) {
  const start = now();
  const server = spawn(process.execPath, [POSTBOOK, "mcp"], options);
  for (const message of HANDSHAKE) server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  for await (const line of createInterface(server.stdout)) if (JSON.parse(line).result.tools) break;
  const elapsed = now() - start;
  if (signal) server.kill(signal);
  else server.stdin.end();
  await once(server, "exit");
  return elapsed;
}

export async function run(report) {
  const { env, cwd, home } = await mailbox("alice");
  const node = (...args) => void execFileSync(process.execPath, args, { env, cwd });
  node(POSTBOOK, "install", "--yes", "--harness", "claude-code");
  const session = { ...env, CLAUDE_PID: String(process.pid), CLAUDE_CODE_SESSION_ID: "bench" };
  const input = JSON.stringify({ hook_event_name: "PostToolBatch", session_id: "bench", cwd });
  const launch = (...args) => void execFileSync(join(home, "bin/postbook"), args, { env: session, cwd, input });
  const other = await mailbox();
  const times = await compare(60, {
    bare: () => node("-e", "0"),
    unread: () => node(POSTBOOK, "unread", "--as", "alice"),
    hook: () => launch("hook", "claude-code"),
    statusLine: () => launch("statusline"),
    mcp: () => untilToolsAreListed({ env, cwd }),
    killed: () => untilToolsAreListed({ env: other.env, cwd: other.cwd }, "SIGKILL"),
  });
  report("Hook with nothing to say", times.hook, "node -e 0", times.bare, 1.35);
  report("Status line", times.statusLine, "node -e 0", times.bare, 1.35);
  report("postbook unread", times.unread, "node -e 0", times.bare, 1.6);
  report("MCP server until tools/list", times.mcp, "node -e 0", times.bare, 2.5);
  report("The same, if it is always killed", times.killed, "node -e 0", times.bare, 2.5);
}
