import { APPROVED_TOOLS } from "../approved-tools.js";
import type { Engine } from "../launch/engine.js";
import { hasInstalledHooks, installedText, targetOf } from "../launch/own-files.js";
import { mcpEntry } from "../setup/setup.js";
import { FORWARDED, setup } from "./setup.js";

function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(",")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${key}=${inlineToml(inner)}`);
  return `{${pairs.join(",")}}`;
}

function overrides(table: string, values: object): string[] {
  return Object.entries(values).flatMap(([key, value]) => ["-c", `${table}.${key}=${inlineToml(value)}`]);
}

export const engine: Engine = {
  command: "codex",
  variables: ["CODEX_HOME"],
  resume: (conversation, prompt) => ["resume", conversation, prompt],

  prepare(spec) {
    const server = {
      ...mcpEntry(targetOf(setup, spec), spec.home),
      env_vars: [...FORWARDED, "POSTBOOK_LAUNCH", "POSTBOOK_HOME"],
      // The first request waits only for a server that is required.
      required: true,
      // An installation may have approved the server as a whole, which must not extend to the swarm tools.
      default_tools_approval_mode: spec.skipsPermissions ? "approve" : "prompt",
      tools: Object.fromEntries(APPROVED_TOOLS.map((tool) => [tool, { approval_mode: "approve" }])),
    };
    // They are the same for every launch, so the user is asked to trust them once.
    const hooks = hasInstalledHooks(setup, spec, "hooks.json")
      ? {}
      : JSON.parse(installedText(setup, spec, "hooks.json")).hooks;
    return {
      args: [
        // The shared daemon would run this session with another terminal's environment.
        "--no-daemon",
        ...overrides("mcp_servers.postbook", server),
        ...overrides("hooks", hooks),
        ...(spec.skipsPermissions ? ["--dangerously-bypass-approvals-and-sandbox"] : []),
        ...(spec.prompt ? [spec.prompt] : []),
      ],
    };
  },
};
