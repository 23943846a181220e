import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { HarnessName } from "../../events/catalog.js";
import type { Finding } from "../../findings.js";
import { VERSION } from "../../version.js";
import { hiddenKeys, JsonFile, type JsonPath } from "./json-file.js";
import { launcherPath } from "./launcher.js";
import { shellWord } from "./shell.js";

/** One installation: all that is needed to make it again, check it or undo it. */
export interface Target {
  harness: HarnessName;
  /** The folder of a project's own set-up. Without it, the set-up is the user's. */
  project?: string | undefined;
  /** What the harness's `profileVariable` was, or empty if it was not set. Without it, the variable counts as it is now. */
  profile?: string | undefined;
  tools?: string[] | undefined;
  /** Let the harness's sandboxed shell write to Postbook's home. */
  writableRoot?: boolean | undefined;
  /** Items that Postbook would add to a list, and that the user had there before. Removal leaves them. */
  usersItems?: string[] | undefined;
  /** That of the plugin that was written for it, if it has one. */
  plugin?: string | undefined;
  /** It is for one launch, and takes the place of an installed plugin. */
  isLaunch?: boolean;
}

export type Whereabouts = Pick<Target, "project" | "profile">;

/** What people save in a JSON file, and a strict reader does not take. */
export type JsonExtra = "comment" | "trailing comma" | "byte order mark" | "repeated key";

/** A file that Postbook has a part in. Both changes are idempotent, and the empty text stands for no file. */
export interface ManagedFile {
  path: string;
  add(text: string): string;
  remove(text: string): string;
  /** What keeps the harness from reading it. */
  refuses?: JsonExtra[];
}

/** A setting of the user's, in a JSON or TOML file. */
export interface Switch {
  path: string;
  key: string[];
  isOff(value: unknown): boolean;
  stops: "hooks" | "tools";
  /** If there is more to say than to change it. */
  remedy?: string;
}

export interface Setup {
  name: HarnessName;
  title: string;
  /** The harness is present if this is on the path or its folder exists. */
  command: string;
  folder(): string;
  /** The variable that moves the user's set-up to another folder. */
  profileVariable?: string;
  files(target: Target, home: string): ManagedFile[];
  /** A target's `usersItems`, as its files are now. Beside the rest of a set-up, such items are Postbook's. */
  usersItems?(target: Target, home: string): string[];
  /** What only the user can do. */
  nextSteps?(target: Target, home: string): string[];
  /** If its shell is sandboxed: how to ask whether that may write to Postbook's home. */
  sandboxQuestion?: string;
  /** The settings that would keep the set-up from taking effect, for a session in `folder`. */
  switches?(target: Target, folder: string): Switch[];
  /** What `doctor` checks besides those and its files. `install` is the command that sets this target up. */
  check?(target: Target, home: string, install: string): Finding[];
  /** What `doctor` says of a session with no waker, if that need not be a fault. */
  withoutWaker?(agent: string): Finding;
}

export function mcpArguments({ tools }: Pick<Target, "tools">): string[] {
  return ["mcp", "--brief", ...(tools ? ["--tools", tools.join(",")] : [])];
}

/** A harness that can only approve a server as a whole must not approve one that starts processes. */
export function isWhollyApproved({ tools }: Target): boolean {
  return !tools?.includes("swarm");
}

export function mcpEntry(target: Target, home: string): object {
  return { command: launcherPath(home), args: mcpArguments(target) };
}

export function hookCommand(home: string, ...args: string[]): string {
  return [launcherPath(home), "hook", ...args].map(shellWord).join(" ");
}

/** How many repeats of one key a removal looks behind. */
const HIDDEN_LEVELS = 8;

export function jsonFile(path: string, add: (file: JsonFile) => void, remove: (file: JsonFile) => void): ManagedFile {
  const edited = (text: string, edit: (file: JsonFile) => void, hiddenLevel = 0): string => {
    const file = new JsonFile(text, path, hiddenLevel);
    edit(file);
    return file.text;
  };
  return {
    path,
    add: (text) => edited(text, add),
    remove(text) {
      let rest = edited(text, remove);
      // The user may have repeated a key after Postbook had written under it.
      for (let level = Math.min(hiddenKeys(rest).length, HIDDEN_LEVELS); level > 0; level--)
        rest = edited(rest, remove, level);
      return rest;
    },
  };
}

export function refusing(refuses: JsonExtra[], file: ManagedFile): ManagedFile {
  return { ...file, refuses };
}

const MCP_ENTRY: JsonPath = ["mcpServers", "postbook"];

/** A file with an `mcpServers` object. Keys that the user has added to Postbook's entry stay. */
export function mcpServersFile(path: string, entry: object): ManagedFile {
  return jsonFile(
    path,
    (file) => file.merge(MCP_ENTRY, entry),
    (file) => file.remove(MCP_ENTRY),
  );
}

/** A file that is Postbook's alone. */
export function ownFile(path: string, content: () => string): ManagedFile {
  return { path, add: content, remove: () => "" };
}

export function pluginFile(path: string, name: string, target: Target, home: string): ManagedFile {
  const settings = JSON.stringify({
    launcher: launcherPath(home),
    mcpArguments: mcpArguments(target),
    version: VERSION,
    isLaunch: target.isLaunch,
  });
  const header = `// Written by \`postbook install\`, which also replaces it.\nconst POSTBOOK = ${settings};\n`;
  return ownFile(path, () => header + readFileSync(join(__dirname, "plugins", `${name}.js`), "utf8"));
}
