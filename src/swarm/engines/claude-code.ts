import { refusesInbound } from "../../harnesses/claude-code/observe.js";
import { loadSettings } from "../../settings.js";
import type { Engine } from "./engine.js";
import { installedText, writeOwn } from "./own-files.js";

/** It runs identical hooks once and prefers this server to one of the same name, so an installation doubles nothing. */
export const claudeCode: Engine = {
  command: "claude",
  variables: ["CLAUDE_CONFIG_DIR"],

  prepare(spec) {
    const own = (name: string): string => writeOwn(spec, name, installedText("claude-code", spec, name));
    // A prompt among the arguments may overtake the tools, and a wake by the MCP server itself cannot.
    const isWakeable = loadSettings(spec.home).settings["wake.enabled"] && !refusesInbound(spec.cwd);
    return {
      args: [
        ...(spec.prompt && !isWakeable ? [spec.prompt] : []),
        `--mcp-config=${own(".claude.json")}`,
        `--settings=${own("settings.json")}`,
        ...(spec.skipsPermissions ? ["--dangerously-skip-permissions"] : []),
      ],
    };
  },
};
