import { homedir } from "node:os";
import { join } from "node:path";
import { note } from "../../findings.js";
import { peek } from "../peek.js";
import { groupsFor, hookGroupsFile } from "../setup/hook-groups.js";
import {
  DISABLING_VARIABLE,
  exceptTools,
  nearestEntrySwitches,
  onlyTools,
  serverEntry,
} from "../setup/server-entries.js";
import {
  hookCommand,
  isWhollyApproved,
  mcpEntry,
  mcpServersFile,
  refusing,
  type Setup,
  type Switch,
  type Whereabouts,
} from "../setup/setup.js";
import { inEach, isFalse, lacksPostbook, namesPostbook } from "../setup/switches.js";
import { distrust } from "../setup/trusted-folders.js";

const EVENTS = [
  "SessionStart",
  "BeforeAgent",
  "BeforeTool",
  "AfterTool",
  "Notification",
  "AfterAgent",
  "PreCompress",
  "SessionEnd",
];

function geminiFolder({ project, profile = process.env.GEMINI_CLI_HOME }: Whereabouts = {}): string {
  return join(project ?? (profile || homedir()), ".gemini");
}

function settingsOf(where: Whereabouts): string {
  return join(geminiFolder(where), "settings.json");
}

function trustSwitches(user: Whereabouts, folder: string): Switch[] {
  const { GEMINI_CLI_TRUST_WORKSPACE, GEMINI_CLI_TRUSTED_FOLDERS_PATH } = process.env;
  if (GEMINI_CLI_TRUST_WORKSPACE === "true" || peek(settingsOf(user)).security?.folderTrust?.enabled === false)
    return [];
  return distrust(GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiFolder(user), "trustedFolders.json"), folder);
}

export const setup: Setup = {
  name: "gemini",
  title: "Gemini CLI",
  command: "gemini",
  folder: geminiFolder,
  profileVariable: "GEMINI_CLI_HOME",

  files(target, home) {
    const path = settingsOf(target);
    const hook = { type: "command", name: "postbook", command: hookCommand(home, "gemini"), timeout: 10_000 } as const;
    return [
      refusing(
        ["trailing comma", "byte order mark"],
        mcpServersFile(path, { ...mcpEntry(target, home), trust: isWhollyApproved(target) }),
      ),
      hookGroupsFile(
        path,
        groupsFor(EVENTS, hook, { BeforeTool: ["write_file|replace", "run_shell_command"], PreCompress: ["manual"] }),
      ),
    ];
  },

  switches: ({ project, profile }, folder) => [
    ...nearestEntrySwitches(
      [serverEntry(settingsOf({ project: folder }))],
      serverEntry(settingsOf({ project, profile })),
      [DISABLING_VARIABLE, onlyTools("includeTools"), exceptTools("excludeTools")],
    ),
    ...trustSwitches({ profile }, folder),
    ...inEach(
      [settingsOf({ profile }), settingsOf({ project: folder })],
      [
        { key: ["hooksConfig", "enabled"], isOff: isFalse, stops: "hooks" },
        { key: ["hooksConfig", "disabled"], isOff: namesPostbook, stops: "hooks" },
        { key: ["mcp", "excluded"], isOff: namesPostbook, stops: "tools" },
        { key: ["mcp", "allowed"], isOff: lacksPostbook, stops: "tools" },
      ],
    ),
    {
      path: join(geminiFolder({ profile }), "mcp-server-enablement.json"),
      key: ["postbook", "enabled"],
      isOff: isFalse,
      stops: "tools",
    },
  ],

  withoutWaker: (agent) =>
    note(agent, "Gemini CLI has no way of its own to be woken.", `postbook wake enable ${agent} --tmux`),

  nextSteps: () => [
    "it has no way of its own to be woken. Inside tmux, `postbook wake enable NAME --tmux` types a notice.",
  ],
};
