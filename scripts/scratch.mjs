// A throwaway home and real clients, for the demo, the benchmark and the tests.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export const POSTBOOK =
  process.env.POSTBOOK_TEST_PROGRAM ?? fileURLToPath(new URL("../dist/postbook.cjs", import.meta.url));

/** Its environment is built from nothing: inherited variables may belong to a live agent. */
export function createScratch() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "postbook-")));
  const env = {
    HOME: root,
    PATH: `${dirname(process.execPath)}:/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin`,
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Postbook",
    GIT_AUTHOR_EMAIL: "postbook@example.com",
    GIT_COMMITTER_NAME: "Postbook",
    GIT_COMMITTER_EMAIL: "postbook@example.com",
  };
  const git = (cwd, ...args) => execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
  const folder = (name) => {
    mkdirSync(join(root, name), { recursive: true });
    return join(root, name);
  };
  return {
    root,
    env,
    home: join(root, ".postbook"),
    git,
    folder,
    repository(name, branch = "main") {
      const path = folder(name);
      git(path, "init", "--quiet", "--initial-branch", branch);
      git(path, "commit", "--quiet", "--allow-empty", "--message", `Start ${name}`);
      return path;
    },
    remove: () => removeFolder(root),
  };
}

/** A waker that is just ending may still write a file. Node's own `maxRetries` does not look for new ones. */
function removeFolder(path, retries = 5) {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch (error) {
    if (error.code !== "ENOTEMPTY" || retries === 0) throw error;
    removeFolder(path, retries - 1);
  }
}

/** Starts `postbook mcp` and connects the SDK's client. `call` gives the parsed result, or throws the failure. */
export function connectMcp({ cwd, env, args = [], name, roots, program = POSTBOOK }) {
  return connectStdio({ command: process.execPath, args: [program, "mcp", ...args], cwd, env }, name, roots);
}

export function connectStdio({ env, ...server }, name, roots) {
  // The SDK passes these on unless they are overridden.
  const blanked = { LOGNAME: "", SHELL: "", TERM: "", USER: "" };
  return connectClient(new StdioClientTransport({ ...server, env: { ...blanked, ...env } }), name, roots);
}

export async function connectClient(transport, name = "postbook-scratch", roots = undefined) {
  const client = new Client({ name, version: "1" }, roots && { capabilities: { roots: { listChanged: true } } });
  if (roots) client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: roots() }));
  await client.connect(transport);
  return {
    client,
    pid: transport.pid,
    close: () => client.close(),
    async call(tool, input = {}, { _meta, ...options } = {}) {
      const { content, isError } = await client.callTool({ name: tool, arguments: input, _meta }, undefined, options);
      const result = JSON.parse(content[0].text);
      if (isError) throw Object.assign(new Error(result.error.message), result.error);
      return result;
    },
  };
}
