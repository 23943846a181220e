import { execFile, execFileSync } from "node:child_process";
import { promisify } from "node:util";
import { connectMcp, createScratch } from "../scratch.mjs";

/** The scratch homes of one check, and the MCP servers that run in them. */
export class Machines {
  #scratches = [];
  #servers = [];

  /** A new home, which any build can use. */
  add() {
    const scratch = createScratch();
    this.#scratches.push(scratch);
    const options = (agent) => ({
      cwd: scratch.root,
      env: { ...scratch.env, ...(agent && { POSTBOOK_AGENT: agent }) },
    });
    return {
      ...scratch,
      /** Gives the way to run commands, as this agent or else as the director. */
      cli:
        (program, agent = undefined) =>
        (...words) =>
          runCommand(program, words, options(agent)),
      hook: (program, agent, payload) =>
        execFileSync(process.execPath, [program, "hook", "claude-code"], {
          ...options(agent),
          input: JSON.stringify({ session_id: agent, cwd: scratch.root, ...payload }),
        }),
      mcp: async (program, agent) => {
        const server = await connectMcp({ program, ...options(agent) });
        this.#servers.push(server);
        await server.call("whoami");
        return server;
      },
    };
  }

  async closeServers() {
    await Promise.all(this.#servers.map((server) => server.close()));
  }

  async remove() {
    await this.closeServers();
    for (const scratch of this.#scratches) scratch.remove();
  }
}

/** Gives the parsed result, or throws the failure. */
async function runCommand(program, words, options) {
  try {
    return JSON.parse((await promisify(execFile)(process.execPath, [program, "--json", ...words], options)).stdout);
  } catch (cause) {
    if (!cause.stderr?.startsWith("{")) throw cause;
    const { error } = JSON.parse(cause.stderr);
    throw Object.assign(new Error(error.message), error);
  }
}
