import { isatty } from "node:tty";
import type { Caller } from "../bus/caller.js";
import { processKey, thisProcess } from "../bus/processes.js";
import { terminalSession } from "./terminal.js";

function fixedName(): string | undefined {
  return process.env.POSTBOOK_AGENT?.trim() || undefined;
}

export function cliCaller(): Caller {
  return {
    surface: "cli",
    fixedName: fixedName(),
    session: terminalSession(),
    cwd: process.cwd(),
    // Two of the three streams may be piped while a person types.
    get isInteractive(): boolean {
      return [0, 1, 2].some((descriptor) => isatty(descriptor));
    },
  };
}

/** An MCP server under no known harness is a session of its own. */
export function mcpCaller(): Caller {
  const own = thisProcess();
  const session = { harness: "mcp", key: `mcp:${processKey(own)}`, process: own };
  return { surface: "mcp", fixedName: fixedName(), session, cwd: process.cwd() };
}
