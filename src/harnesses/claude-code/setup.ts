import { homedir } from "node:os";
import { join } from "node:path";
import { APPROVED_TOOLS } from "../approved-tools.js";
import { groupsFor, hookGroupsFile } from "../setup/hook-groups.js";
import type { JsonFile } from "../setup/json-file.js";
import { hookCommand, jsonFile, type ManagedFile, mcpEntry, mcpServersFile, type Setup } from "../setup/setup.js";
import { claudeFolder } from "./paths.js";
import { statusLineRemoval } from "./status-line-setup.js";

const EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolBatch",
  "PermissionRequest",
  "Notification",
  "Stop",
  "StopFailure",
  "SessionEnd",
];
/** With one at each of these, a background hook is there from the start and through every turn. */
const REWAKE_EVENTS = ["SessionStart", "UserPromptSubmit", "Stop"];
const REWAKE_SECONDS = 24 * 60 * 60;
const ALLOW = ["permissions", "allow"];
const RULES = APPROVED_TOOLS.map((tool) => `mcp__postbook__${tool}`);

function approvals(path: string): ManagedFile {
  const add = (file: JsonFile): void => {
    for (const rule of RULES) if (!file.list(ALLOW).includes(rule)) file.append(ALLOW, rule);
  };
  const remove = (file: JsonFile): void => {
    for (const rule of RULES.toReversed()) {
      const index = file.list(ALLOW).indexOf(rule);
      if (index >= 0) file.remove([...ALLOW, index]);
    }
  };
  return jsonFile(path, add, remove);
}

export const setup: Setup = {
  name: "claude-code",
  title: "Claude Code",
  command: "claude",
  folder: claudeFolder,
  profileVariable: "CLAUDE_CONFIG_DIR",

  files(target, home) {
    const { project, profile = process.env.CLAUDE_CONFIG_DIR } = target;
    const servers = project ? join(project, ".mcp.json") : join(profile || homedir(), ".claude.json");
    // The hooks name a path on this machine, so a project's go into the file that is not committed.
    const settings = project
      ? join(project, ".claude/settings.local.json")
      : join(claudeFolder(profile), "settings.json");
    const groups = groupsFor(
      EVENTS,
      { type: "command", command: hookCommand(home, "claude-code"), timeout: 10 },
      { PreToolUse: ["Edit|MultiEdit|Write|NotebookEdit", "Bash"], Notification: ["idle_prompt"] },
    );
    const command = hookCommand(home, "claude-code", "rewake");
    for (const event of REWAKE_EVENTS)
      groups[event]?.push({ hooks: [{ type: "command", command, asyncRewake: true, timeout: REWAKE_SECONDS }] });
    return [
      // Without `alwaysLoad`, a woken model first has to search for the inbox tool.
      mcpServersFile(servers, { type: "stdio", ...mcpEntry(target, home), alwaysLoad: true }),
      hookGroupsFile(settings, groups),
      approvals(settings),
      ...(project ? [] : [statusLineRemoval(home, claudeFolder(profile))]),
    ];
  },

  nextSteps: ({ project }) => [
    ...(project ? ["say yes when it asks about the server in .mcp.json."] : []),
    "`postbook statusline --install` shows your name and mail under the prompt.",
  ],
};
