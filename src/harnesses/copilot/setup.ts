import { homedir } from "node:os";
import { join } from "node:path";
import { note } from "../../findings.js";
import { hookCommand, hookName, mcpEntry, mcpServersFile, ownFile, pluginFile, type Setup } from "../setup/setup.js";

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

function lacking(text: string): string[] {
  return EVENTS.flatMap((event) =>
    (MATCHERS[event] ?? [undefined]).flatMap((matcher) =>
      text.includes(`"${matcher ?? event}"`) ? [] : hookName(event, matcher),
    ),
  );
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
      // Copilot ignores .github/mcp.json wherever .mcp.json exists.
      mcpServersFile(project ? join(project, ".mcp.json") : join(folder, "mcp-config.json"), {
        type: "stdio",
        ...mcpEntry(target, home),
      }),
      { ...ownFile(join(folder, "hooks/postbook.json"), () => hooks(home)), lacking },
      pluginFile(join(folder, "extensions/postbook/extension.mjs"), "copilot", target, home),
    ];
  },

  withoutWaker: (agent) =>
    note(agent, "Copilot's extension is not running, so it is not woken.", "Start it with --experimental."),

  nextSteps: () => ["it is woken only when started with --experimental, which turns on other features too."],
};
