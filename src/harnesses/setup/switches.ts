// A harness has settings that switch hooks or servers off, and then a complete set-up does nothing.

import { Comparison } from "../../globs/comparison.js";
import { parseJsonc } from "../../jsonc.js";
import { readConfig } from "./plan.js";
import type { Switch } from "./setup.js";
import { TomlFile } from "./toml-file.js";

export function inEach(paths: string[], switches: Omit<Switch, "path">[]): Switch[] {
  return [...new Set(paths)].flatMap((path) => switches.map((each) => ({ ...each, path })));
}

/** All that a settings file holds. */
export function parseSettings(path: string, text: string = readConfig(path)): unknown {
  return path.endsWith(".toml") ? new TomlFile(text, path).get([]) : parseJsonc(text, path);
}

export function valueAt({ path, key }: Pick<Switch, "path" | "key">): unknown {
  return key.reduce((parent, name) => (parent as Record<string, unknown> | null)?.[name], parseSettings(path));
}

export const isTrue = (value: unknown): boolean => value === true;
export const isFalse = (value: unknown): boolean => value === false;

/** For a list of servers' or hooks' names, which may hold wildcards. */
export function namesPostbook(list: unknown): boolean {
  const names = Array.isArray(list) ? list.map((item) => item?.serverName ?? item) : [];
  return names.some(
    (path) => typeof path === "string" && new Comparison().covers({ path, exact: "keys" }, ["postbook"]),
  );
}

/** For a list of the only ones that are allowed. */
export function lacksPostbook(list: unknown): boolean {
  return Array.isArray(list) && list.length > 0 && !namesPostbook(list);
}

/** For a list of rules about tools, in Claude Code's form. */
export function deniesPostbook(rules: unknown): boolean {
  return Array.isArray(rules) && rules.some((rule) => /^mcp__(\*|postbook(__\*)?)$/.test(rule));
}
