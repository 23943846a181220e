import { join } from "node:path";
import { checkoutAbove } from "../../machine/paths.js";
import { groupsFor, hookGroupsFile } from "../setup/hook-groups.js";
import { launcherPath } from "../setup/launcher.js";
import { DISABLING_VARIABLE, exceptTools, mergedEntrySwitches, onlyTools } from "../setup/server-entries.js";
import {
  hookCommand,
  isWhollyApproved,
  type ManagedFile,
  mcpArguments,
  refusing,
  type Setup,
  type Target,
} from "../setup/setup.js";
import { inEach, isFalse } from "../setup/switches.js";
import { TomlFile } from "../setup/toml-file.js";
import { checkCodex, configOf, SANDBOX, writableRoots } from "./checks.js";
import { codexFolder, configPath } from "./paths.js";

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
  const path = configPath(target);
  return {
    path,
    add(text) {
      const file = new TomlFile(text, path);
      file.set(SERVER, "command", launcherPath(home));
      file.set(SERVER, "args", mcpArguments(target));
      for (const name of FORWARDED) file.include(SERVER, "env_vars", name);
      if (isWhollyApproved(target)) file.set(SERVER, "default_tools_approval_mode", "approve");
      else file.remove(SERVER, "default_tools_approval_mode");
      if (target.writableRoot) file.include(SANDBOX, "writable_roots", home);
      return file.text;
    },
    remove(text) {
      const file = new TomlFile(text, path);
      if (!target.usersItems?.includes(home)) file.exclude(SANDBOX, "writable_roots", home);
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
    refusing(
      ["comment", "trailing comma", "byte order mark", "repeated key"],
      hookGroupsFile(
        join(codexFolder(target), "hooks.json"),
        groupsFor(
          EVENTS,
          { type: "command", command: hookCommand(home, "codex") },
          { PreToolUse: ["Edit|Write", "Bash"] },
        ),
      ),
    ),
  ],

  usersItems(target, home) {
    const config = configOf(target);
    return config.get(SERVER) === undefined && writableRoots(config).includes(home) ? [home] : [];
  },

  switches({ project, profile }, folder) {
    const [users, projects] = [configPath({ profile }), configPath({ project: checkoutAbove(folder) ?? folder })];
    return [
      ...inEach([users, projects], [{ key: ["features", "hooks"], isOff: isFalse, stops: "hooks" }]),
      ...mergedEntrySwitches(
        [projects, users].map((path) => ({ path, key: SERVER })),
        [
          { key: ["enabled"], isOff: isFalse },
          DISABLING_VARIABLE,
          onlyTools("enabled_tools"),
          exceptTools("disabled_tools"),
        ],
        project ? projects : users,
      ),
    ];
  },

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
