import { homedir } from "node:os";
import { join } from "node:path";
import { type Finding, note } from "../../findings.js";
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
  type Target,
  type Whereabouts,
} from "../setup/setup.js";
import { deniesPostbook, inEach, isTrue, lacksPostbook, namesPostbook } from "../setup/switches.js";
import { distrust } from "../setup/trusted-folders.js";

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
const MATCHERS = { PreToolUse: ["write_file|edit|notebook_edit", "run_shell_command"], Notification: ["idle_prompt"] };

function qwenFolder({ project, profile = process.env.QWEN_HOME }: Whereabouts = {}): string {
  return project ? join(project, ".qwen") : profile || join(homedir(), ".qwen");
}

function settingsOf(where: Whereabouts): string {
  return join(qwenFolder(where), "settings.json");
}

function checkApproval({ project }: Target): Finding[] {
  const path = join(qwenFolder(), "mcpApprovals.json");
  if (!project || peek(path)[project]?.postbook?.status === "approved") return [];
  const remedy = `Start qwen in ${project}, and approve the server postbook in /mcp.`;
  return [note("Qwen Code", `It offers a project's tools only once you have approved them, in ${path}.`, remedy)];
}

export const setup: Setup = {
  name: "qwen",
  title: "Qwen Code",
  command: "qwen",
  folder: qwenFolder,
  profileVariable: "QWEN_HOME",

  files(target, home) {
    const path = settingsOf(target);
    const hook = { type: "command", name: "postbook", command: hookCommand(home, "qwen"), timeout: 10 } as const;
    return [
      // Without `alwaysLoadTools`, a woken model first has to search for the inbox tool.
      mcpServersFile(path, { ...mcpEntry(target, home), trust: isWhollyApproved(target), alwaysLoadTools: true }),
      refusing(["trailing comma"], hookGroupsFile(path, groupsFor(EVENTS, hook, MATCHERS))),
    ];
  },

  switches({ project, profile }, folder) {
    const [users, projects] = [settingsOf({ profile }), settingsOf({ project: folder })];
    return [
      ...inEach(
        [users, projects],
        [
          { key: ["disableAllHooks"], isOff: isTrue, stops: "hooks" },
          { key: ["mcp", "excluded"], isOff: namesPostbook, stops: "tools" },
          { key: ["mcp", "allowed"], isOff: lacksPostbook, stops: "tools" },
          { key: ["permissions", "deny"], isOff: deniesPostbook, stops: "tools" },
        ],
      ),
      ...nearestEntrySwitches(
        project ? [] : [serverEntry(projects), serverEntry(join(folder, ".mcp.json"))],
        serverEntry(project ? projects : users),
        [DISABLING_VARIABLE, onlyTools("includeTools"), exceptTools("excludeTools")],
      ),
      ...(peek(users).security?.folderTrust?.enabled
        ? distrust(join(qwenFolder({ profile }), "trustedFolders.json"), folder)
        : []),
    ];
  },

  check: checkApproval,

  // It has an inbox socket, but after an API error it sends a message from there again and again, without a pause.
  withoutWaker: (agent) =>
    note(agent, "Qwen Code is woken only by keystrokes.", `postbook wake enable ${agent} --tmux`),

  nextSteps: ({ project }) => [
    ...(project ? ["approve the server postbook when it asks, or in /mcp. Until then it has no tools."] : []),
    "it is woken only by keystrokes. Inside tmux, `postbook wake enable NAME --tmux` types a notice.",
  ],
};
