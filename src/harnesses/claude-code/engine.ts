import { loadSettings } from "../../settings.js";
import type { Engine } from "../launch/engine.js";
import { installedText, writeOwn } from "../launch/own-files.js";
import { refusesInbound } from "./observe.js";
import { setup } from "./setup.js";

/** It runs identical hooks once and prefers this server to one of the same name, so an installation doubles nothing. */
export const engine: Engine = {
  command: "claude",
  variables: ["CLAUDE_CONFIG_DIR"],
  resume: (conversation) => ["--resume", conversation],

  prepare(spec) {
    const own = (name: string): string => writeOwn(spec, name, installedText(setup, spec, name));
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
