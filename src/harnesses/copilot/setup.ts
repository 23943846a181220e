import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { note } from "../../findings.js";
import { checkoutAbove } from "../../machine/paths.js";
import { DISABLING_VARIABLE, nearestEntrySwitches, onlyTools, serverEntry } from "../setup/server-entries.js";
import {
  hookCommand,
  mcpEntry,
  mcpServersFile,
  ownFile,
  pluginFile,
  refusing,
  type Setup,
  type Whereabouts,
} from "../setup/setup.js";
import { inEach, isTrue, namesPostbook } from "../setup/switches.js";

const EVENTS = [
  "sessionStart",
  "userPromptSubmitted",
  "preToolUse",
  "permissionRequest",
  "postToolUse",
  "postToolUseFailure",
  "notification",
  "agentStop",
  "errorOccurred",
  "preCompact",
  "sessionEnd",
];
const MATCHERS: Record<string, string[]> = {
  preToolUse: ["create|edit|apply_patch", "bash"],
  permissionRequest: ["postbook/.*"],
};

function copilotFolder(profile: string | undefined = process.env.COPILOT_HOME): string {
  return profile || join(homedir(), ".copilot");
}

function serversPath({ project, profile }: Whereabouts): string {
  return project ? join(project, ".mcp.json") : join(copilotFolder(profile), "mcp-config.json");
}

/** Copilot ignores .github/mcp.json wherever .mcp.json exists. */
function projectServersPath(project: string): string {
  return existsSync(serversPath({ project })) ? serversPath({ project }) : join(project, ".github/mcp.json");
}

function hooks(home: string): string {
  // A hook that fails, or whose command is missing, would deny the tool.
  const entries = EVENTS.map((event) => [
    event,
    (MATCHERS[event] ?? [undefined]).map((matcher) => ({
      type: "command",
      matcher,
      bash: `${hookCommand(home, "copilot", event)} || true`,
      timeoutSec: 10,
    })),
  ]);
  return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(entries) }, null, 2)}\n`;
}

export const setup: Setup = {
  name: "copilot",
  title: "Copilot CLI",
  command: "copilot",
  folder: copilotFolder,
  profileVariable: "COPILOT_HOME",

  files(target, home) {
    const { project } = target;
    const folder = project ? join(project, ".github") : copilotFolder(target.profile);
    return [
      refusing(
        project ? ["comment", "trailing comma"] : [],
        mcpServersFile(serversPath(target), { type: "stdio", ...mcpEntry(target, home) }),
      ),
      ownFile(join(folder, "hooks/postbook.json"), () => hooks(home)),
      pluginFile(join(folder, "extensions/postbook/extension.mjs"), "copilot", target, home),
    ];
  },

  // In the user's own settings, disableAllHooks leaves the folder of hooks running.
  switches: ({ project, profile }, folder) => [
    ...nearestEntrySwitches(
      project ? [] : [serverEntry(projectServersPath(checkoutAbove(folder) ?? folder))],
      serverEntry(serversPath({ project, profile })),
      [DISABLING_VARIABLE, onlyTools("tools")],
    ),
    ...inEach(
      ["settings.json", "settings.local.json"].map((name) =>
        join(checkoutAbove(folder) ?? folder, ".github/copilot", name),
      ),
      [{ key: ["disableAllHooks"], isOff: isTrue, stops: "hooks" }],
    ),
    {
      path: join(copilotFolder(profile), "settings.json"),
      key: ["disabledMcpServers"],
      isOff: namesPostbook,
      stops: "tools",
    },
  ],

  withoutWaker: (agent) =>
    note(agent, "Copilot's extension is not running, so it is not woken.", "Start it with --experimental."),

  nextSteps: () => ["it is woken only when started with --experimental, which turns on other features too."],
};
