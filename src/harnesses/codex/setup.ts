import { join } from "node:path";
import { groupsFor, hookGroupsFile } from "../setup/hook-groups.js";
import { launcherPath } from "../setup/launcher.js";
import {
  hookCommand,
  isWhollyApproved,
  type ManagedFile,
  mcpArguments,
  type Setup,
  type Target,
} from "../setup/setup.js";
import { TomlFile } from "../setup/toml-file.js";
import { checkCodex, SANDBOX, writableRoots } from "./checks.js";
import { codexFolder } from "./paths.js";

// Codex trusts each hook by a hash of its definition. Any change here makes every user review them again.
const EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PermissionRequest",
  "Stop",
  "Interrupt",
  "SessionEnd",
];
const SERVER = ["mcp_servers", "postbook"];
/** Codex gives a server no other variables than those that it lists. Desktop notifications need the last. */
export const FORWARDED = ["POSTBOOK_AGENT", "POSTBOOK_DISABLE", "DBUS_SESSION_BUS_ADDRESS"];

function configFile(target: Target, home: string): ManagedFile {
  const path = join(codexFolder(target), "config.toml");
  return {
    path,
    add(text) {
      const file = new TomlFile(text, path);
      file.set(SERVER, "command", launcherPath(home));
      file.set(SERVER, "args", mcpArguments(target));
      file.set(SERVER, "env_vars", [
        ...new Set([...(file.get<string[]>([...SERVER, "env_vars"]) ?? []), ...FORWARDED]),
      ]);
      if (isWhollyApproved(target)) file.set(SERVER, "default_tools_approval_mode", "approve");
      else file.remove(SERVER, "default_tools_approval_mode");
      if (target.writableRoot) file.set(SANDBOX, "writable_roots", [...new Set([...writableRoots(file), home])]);
      return file.text;
    },
    remove(text) {
      const file = new TomlFile(text, path);
      const others = writableRoots(file).filter((root) => root !== home);
      if (others.length > 0) file.set(SANDBOX, "writable_roots", others);
      else if (writableRoots(file).length > 0) file.remove(SANDBOX, "writable_roots");
      file.removeTable(SERVER);
      return file.text;
    },
  };
}

export const setup: Setup = {
  name: "codex",
  title: "Codex",
  command: "codex",
  folder: codexFolder,
  profileVariable: "CODEX_HOME",

  files: (target, home) => [
    configFile(target, home),
    hookGroupsFile(
      join(codexFolder(target), "hooks.json"),
      groupsFor(
        EVENTS,
        { type: "command", command: hookCommand(home, "codex") },
        { PreToolUse: ["Edit|Write", "Bash"] },
      ),
    ),
  ],

  sandboxQuestion:
    "Codex's tools work as they are. May its sandboxed shell also write to Postbook's\nhome, so that the postbook command works there?",
  check: checkCodex,

  nextSteps: ({ writableRoot }) => [
    'trust Postbook\'s hooks when it says "Hooks need review". Until then it has the tools, but is neither told of mail nor woken.',
    ...(writableRoot
      ? []
      : [
          "its sandbox keeps the `postbook` command from writing; the tools are not affected. `postbook install --harness codex --writable-root` allows it.",
        ]),
  ],
};
