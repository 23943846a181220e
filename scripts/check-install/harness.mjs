import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { connectStdio } from "../scratch.mjs";

/** Plays Claude Code: it runs what its configuration names, and nothing of Postbook's is on its path. */
export async function checkHarness({ cwd, env, run, postbook }) {
  postbook("install", "--harness", "claude-code", "--yes");
  const configuration = (file) => JSON.parse(readFileSync(join(cwd, file), "utf8"));
  const { command, args } = configuration(".claude.json").mcpServers.postbook;
  const [hook] = configuration(".claude/settings.json").hooks.UserPromptSubmit[0].hooks;
  const harnessEnv = { ...env, PATH: "/usr/bin:/bin", POSTBOOK_AGENT: "bob" };

  const bob = await connectStdio({ command, args, cwd, env: harnessEnv }, "claude-code");
  try {
    assert.equal((await bob.call("whoami")).agent.name, "bob");
    postbook("send", "bob", "Does it work?", "--as", "director");

    // A hook ends with 0 whatever happens, so only its words show that it ran.
    const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "one", cwd });
    assert.match(run("/bin/sh", ["-c", hook.command], { env: harnessEnv, input }), /1 unread message from/);
    assert.equal((await bob.call("inbox")).messages[0].body, "Does it work?");
  } finally {
    await bob.close();
  }
}
