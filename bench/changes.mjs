import { execFileSync, spawn } from "node:child_process";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connectMcp, POSTBOOK } from "../scripts/scratch.mjs";
import { idleShare } from "./idle.mjs";
import { compare, mailbox, now } from "./measure.mjs";

const [FOLDERS, FILES_EACH] = [500, 100];
const AGENTS = ["ann", "ben", "cat", "dan"];
const ROUNDS = 40;

/** A Claude Code session: its process, its MCP server, and its hooks through the launcher. */
async function session(name, { env: bare, cwd, home }) {
  const harness = spawn("sleep", ["3600"], { env: bare });
  const env = { ...bare, POSTBOOK_AGENT: name, CLAUDE_PID: String(harness.pid), CLAUDE_CODE_SESSION_ID: name };
  function hook(hook_event_name, more) {
    const input = JSON.stringify({ hook_event_name, session_id: name, cwd, ...more });
    const start = now();
    execFileSync(join(home, "bin/postbook"), ["hook", "claude-code"], { env, cwd, input });
    return now() - start;
  }
  hook("SessionStart");
  const server = await connectMcp({ cwd, env, name: "claude-code" });
  const [before, after] = [(call) => hook("PreToolUse", call), (call) => hook("PostToolBatch", { tool_calls: [call] })];
  return {
    ...{ before, after, server },
    edit(path) {
      const call = { tool_name: "Edit", tool_input: { file_path: join(cwd, path) } };
      const first = before(call);
      appendFileSync(join(cwd, path), "One more line\n");
      return [first, after(call)];
    },
    rest: () => hook("Stop"),
    end: () => server.close().finally(() => harness.kill()),
  };
}

export async function run(report) {
  const box = await mailbox();
  const { cwd, env, bus } = box;
  for (let folder = 0; folder < FOLDERS; folder++) {
    mkdirSync(join(cwd, `${folder}`));
    for (let file = 0; file < FILES_EACH; file++) writeFileSync(join(cwd, `${folder}/${file}`), "A line\n".repeat(200));
  }
  box.git(cwd, "add", "--all");
  box.git(cwd, "commit", "--quiet", "--message", "Files");
  const node = (...args) => void execFileSync(process.execPath, args, { env, cwd });
  node(POSTBOOK, "install", "--yes", "--harness", "claude-code");
  const team = [];
  for (const name of AGENTS) team.push(await session(name, box));
  try {
    for (const [index, agent] of team.entries()) {
      await agent.server.call("reserve", { paths: [`${index}`] });
      for (let file = 0; file < 10; file++) agent.edit(`${index}/${file}`);
    }
    await measure(team, () => node("-e", "0"), report);
    const logged = async () => (await bus.log({ type: "change", limit: 1000 })).events.length;
    const before = await logged();
    for (let edit = 0; edit < 100; edit++) team[0].edit("400/0");
    report.limit("Events for 100 edits of one file", (await logged()) - before, 1);
    for (const agent of team) agent.rest();
    const idle = await idleShare(team.map(({ server }) => server.pid));
    report.limit("The busiest idle session's share of a core", idle, 0.1, "%");
  } finally {
    await Promise.all(team.map((agent) => agent.end()));
  }
}

async function measure([agent], bare, report) {
  const shell = (command) => ({ tool_name: "Bash", tool_input: { command } });
  const harmless = shell("npm test 2>&1 | tail -20 && git diff --stat");
  let pair = [];
  const edit = (path) => {
    pair = agent.edit(path);
    return pair[0];
  };
  const times = await compare(ROUNDS, {
    bare,
    beforeEdit: () => edit("0/0"),
    afterEdit: () => pair[1],
    beforeShell: () => agent.before(harmless),
    afterShell: () => agent.after(harmless),
  });
  const rare = await compare(ROUNDS / 2, {
    bare,
    beforeFirst: (round) => edit(`100/${round}`),
    afterFirst: () => pair[1],
    stopped: (round) => agent.before(shell(`git reset --hard # ${round}`)),
  });
  report("Hook before an edit", times.beforeEdit, "node -e 0", times.bare, 1.6);
  report("Hook after it", times.afterEdit, "node -e 0", times.bare, 1.6);
  report("Hook before a shell command", times.beforeShell, "node -e 0", times.bare, 1.6);
  report("Hook after it", times.afterShell, "node -e 0", times.bare, 1.6);
  report("Hook before a file's first edit", rare.beforeFirst, "node -e 0", rare.bare);
  report("Hook after it", rare.afterFirst, "node -e 0", rare.bare);
  report("Hook that stops `git reset --hard`", rare.stopped, "node -e 0", rare.bare);
}
