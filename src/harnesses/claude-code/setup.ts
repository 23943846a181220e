import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { meansDisabled } from "../../machine/opt-out.js";
import { checkoutAbove } from "../../machine/paths.js";
import { APPROVED_TOOLS } from "../approved-tools.js";
import { groupsFor, hookGroupsFile, ourHooks } from "../setup/hook-groups.js";
import { JsonFile } from "../setup/json-file.js";
import { readConfig } from "../setup/plan.js";
import { DISABLING_VARIABLE, nearestEntrySwitches, serverEntry } from "../setup/server-entries.js";
import {
  hookCommand,
  type JsonExtra,
  jsonFile,
  type ManagedFile,
  mcpEntry,
  mcpServersFile,
  refusing,
  type Setup,
  type Whereabouts,
} from "../setup/setup.js";
import { deniesPostbook, inEach, isTrue, lacksPostbook, namesPostbook, valueAt } from "../setup/switches.js";
import { claudeFolder, managedSettings, projectSettings } from "./paths.js";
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
const REFUSED: JsonExtra[] = ["comment", "trailing comma"];
const ALLOW = ["permissions", "allow"];
const RULES = APPROVED_TOOLS.map((tool) => `mcp__postbook__${tool}`);

/** The hooks name a path on this machine, so a project's go into the file that is not committed. */
function settingsOf({ project, profile }: Whereabouts): string {
  return project ? join(project, ".claude/settings.local.json") : join(claudeFolder(profile), "settings.json");
}

function serversOf({ project, profile = process.env.CLAUDE_CONFIG_DIR }: Whereabouts): string {
  return project ? join(project, ".mcp.json") : join(profile || homedir(), ".claude.json");
}

function approvals(path: string, usersRules: string[] = []): ManagedFile {
  const add = (file: JsonFile): void => {
    for (const rule of RULES) if (!file.list(ALLOW).includes(rule)) file.append(ALLOW, rule);
  };
  const remove = (file: JsonFile): void => {
    for (const rule of RULES.toReversed()) {
      const index = file.list(ALLOW).indexOf(rule);
      if (index >= 0 && !usersRules.includes(rule)) file.remove([...ALLOW, index]);
    }
  };
  return jsonFile(path, add, remove);
}

/** Claude Code looks in every folder above the session's, also outside the repository. The nearest comes first. */
function sharedServerFiles(folder: string): string[] {
  return [join(folder, ".mcp.json"), ...(folder === dirname(folder) ? [] : sharedServerFiles(dirname(folder)))];
}

export const setup: Setup = {
  name: "claude-code",
  title: "Claude Code",
  command: "claude",
  folder: claudeFolder,
  profileVariable: "CLAUDE_CONFIG_DIR",

  files(target, home) {
    const { project, profile } = target;
    const [servers, settings] = [serversOf(target), settingsOf(target)];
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
      refusing(REFUSED, mcpServersFile(servers, { type: "stdio", ...mcpEntry(target, home), alwaysLoad: true })),
      refusing(REFUSED, hookGroupsFile(settings, groups)),
      approvals(settings, target.usersItems),
      ...(project ? [] : [statusLineRemoval(home, claudeFolder(profile))]),
    ];
  },

  usersItems(target) {
    const file = new JsonFile(readConfig(settingsOf(target)), settingsOf(target));
    const isSetUp = EVENTS.some((event) => ourHooks(file, event).length > 0);
    return isSetUp ? [] : RULES.filter((rule) => file.list(ALLOW).includes(rule));
  },

  switches({ project, profile }, folder) {
    const managed = managedSettings();
    const state = serversOf({ profile });
    const root = checkoutAbove(folder) ?? folder;
    const settings = [...managed, join(claudeFolder(profile), "settings.json"), ...projectSettings(folder)];
    const isDeclined = settings.some((path) => namesPostbook(valueAt({ path, key: ["disabledMcpjsonServers"] })));
    const shared = project || isDeclined ? [] : sharedServerFiles(folder);
    return [
      ...inEach(settings, [
        { key: ["disableAllHooks"], isOff: isTrue, stops: "hooks" },
        { key: ["deniedMcpServers"], isOff: namesPostbook, stops: "tools" },
        { key: ["permissions", "deny"], isOff: deniesPostbook, stops: "tools" },
        { key: ["env", "POSTBOOK_DISABLE"], isOff: meansDisabled, stops: "hooks" },
        { key: ["disabledMcpjsonServers"], isOff: (list) => !!project && namesPostbook(list), stops: "tools" },
      ]),
      ...inEach(managed, [
        { key: ["allowManagedHooksOnly"], isOff: isTrue, stops: "hooks" },
        { key: ["allowedMcpServers"], isOff: lacksPostbook, stops: "tools" },
      ]),
      // `/mcp` switches a server off for one project, and notes that here.
      { path: state, key: ["projects", root, "disabledMcpServers"], isOff: namesPostbook, stops: "tools" },
      ...nearestEntrySwitches(
        [serverEntry(state, ["projects", root]), ...shared.map((path) => serverEntry(path))],
        serverEntry(serversOf({ project, profile })),
        [DISABLING_VARIABLE],
      ),
    ];
  },

  nextSteps: ({ project }) => [
    ...(project ? ["say yes when it asks about the server in .mcp.json."] : []),
    "`postbook statusline --install` shows your name and mail under the prompt.",
  ],
};
