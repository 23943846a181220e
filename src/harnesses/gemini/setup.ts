import { homedir } from "node:os";
import { join } from "node:path";
import { note } from "../../findings.js";
import { groupsFor, hookGroupsFile } from "../setup/hook-groups.js";
import {
  hookCommand,
  isWhollyApproved,
  mcpEntry,
  mcpServersFile,
  type Setup,
  type Whereabouts,
} from "../setup/setup.js";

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

export const setup: Setup = {
  name: "gemini",
  title: "Gemini CLI",
  command: "gemini",
  folder: geminiFolder,
  profileVariable: "GEMINI_CLI_HOME",

  files(target, home) {
    const path = join(geminiFolder(target), "settings.json");
    const hook = { type: "command", name: "postbook", command: hookCommand(home, "gemini"), timeout: 10_000 } as const;
    return [
      mcpServersFile(path, { ...mcpEntry(target, home), trust: isWhollyApproved(target) }),
      hookGroupsFile(
        path,
        groupsFor(EVENTS, hook, { BeforeTool: ["write_file|replace", "run_shell_command"], PreCompress: ["manual"] }),
      ),
    ];
  },

  withoutWaker: (agent) =>
    note(agent, "Gemini CLI has no way of its own to be woken.", `postbook wake enable ${agent} --tmux`),

  nextSteps: () => [
    "it has no way of its own to be woken. Inside tmux, `postbook wake enable NAME --tmux` types a notice.",
  ],
};
