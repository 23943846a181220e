// A harness may find an entry named postbook in several files, and the nearest to the session takes the others' place.

import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { meansDisabled } from "../../machine/opt-out.js";
import { isOnPath } from "../../machine/programs.js";
import { APPROVED_TOOLS } from "../approved-tools.js";
import type { Switch } from "./setup.js";
import { valueAt } from "./switches.js";

export type ServerEntry = Pick<Switch, "path" | "key">;
/** A switch whose key starts inside an entry. */
export type EntrySwitch = Pick<Switch, "key" | "isOff">;

export function serverEntry(path: string, parents: string[] = []): ServerEntry {
  return { path, key: [...parents, "mcpServers", "postbook"] };
}

export const DISABLING_VARIABLE: EntrySwitch = { key: ["env", "POSTBOOK_DISABLE"], isOff: meansDisabled };

/** A list of the only tools to offer. To offer just some is a choice, and no fault. */
export function onlyTools(name: string): EntrySwitch {
  const isOffered = (tool: unknown): boolean => APPROVED_TOOLS.includes(String(tool)) || String(tool).includes("*");
  return { key: [name], isOff: (list) => Array.isArray(list) && !list.some(isOffered) };
}

/** A list of tools to hold back. */
export function exceptTools(name: string): EntrySwitch {
  return { key: [name], isOff: (list) => Array.isArray(list) && APPROVED_TOOLS.every((tool) => list.includes(tool)) };
}

/** As an entry does that a teammate has committed, with the path of their own launcher. */
function startsNoPostbook(entry: unknown): boolean {
  const { command, args } = (entry ?? {}) as { command?: unknown; args?: unknown };
  const words = [command, args].flat().filter((word) => typeof word === "string");
  const [program] = words;
  if (program === undefined) return entry !== undefined && !JSON.stringify(entry).includes("postbook");
  // What a variable or a relative path leads to is for the harness to say.
  const isMissing = (word: string): boolean => /^\/[^$]*$/.test(word) && !existsSync(word);
  const ours = words.filter((word) => word.includes("postbook"));
  return ours.length === 0 || [program, ...ours].some(isMissing) || (!/[/$]/.test(program) && !isOnPath(program));
}

function overriding(entry: ServerEntry): Switch {
  const remedy =
    "It takes the place of your own entry, and does not start Postbook on this machine. Remove it, or give it the command of your own.";
  return { ...entry, isOff: startsNoPostbook, stops: "tools", remedy };
}

function inside(entry: ServerEntry | undefined, switches: EntrySwitch[]): Switch[] {
  if (!entry) return [];
  const { path, key } = entry;
  return switches.map((each) => ({ path, key: [...key, ...each.key], isOff: each.isOff, stops: "tools" }));
}

/** For a harness that takes one entry whole: the first of `nearer` that exists, or else the installed one. */
export function nearestEntrySwitches(nearer: ServerEntry[], installed: ServerEntry, switches: EntrySwitch[]): Switch[] {
  const entry = nearer.find((each) => !isDeepStrictEqual(each, installed) && valueAt(each) !== undefined);
  return entry ? [overriding(entry), ...inside(entry, switches)] : inside(installed, switches);
}

/** For a harness that merges the entries key by key. */
export function mergedEntrySwitches(
  nearestFirst: ServerEntry[],
  switches: EntrySwitch[],
  installedPath?: string,
): Switch[] {
  const nearestWith = (inner: string[]): ServerEntry | undefined =>
    nearestFirst.find(({ path, key }) => valueAt({ path, key: [...key, ...inner] }) !== undefined);
  const started = nearestWith(["command"]);
  return [
    ...(started && started.path !== installedPath ? [overriding(started)] : []),
    ...switches.flatMap((each) => inside(nearestWith(each.key), [each])),
  ];
}
