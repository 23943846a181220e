import { isDeepStrictEqual } from "node:util";
import type { FileChange } from "../harnesses/setup/plan.js";
import { parseSettings } from "../harnesses/setup/switches.js";
import { someOf } from "../phrases.js";

const NAMED_ENTRIES = 4;

export function entryName(key: (string | number)[]): string {
  const parts = key.map((part) => (/^[a-z_][\w-]*$/i.test(String(part)) ? `.${part}` : `[${JSON.stringify(part)}]`));
  return parts.join("").replace(/^\./, "");
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function differences(found: unknown, wanted: unknown, key: (string | number)[]): string[] {
  if (isDeepStrictEqual(found, wanted)) return [];
  const name = entryName(key);
  if (wanted === undefined) return [`${name} is left over`];
  if (found === undefined && typeof key.at(-1) === "number") {
    const list = entryName(key.slice(0, -1));
    if (!isContainer(wanted)) return [`${list} lacks ${wanted}`];
    return [`${list} lacks the hook${wanted.matcher ? ` for ${wanted.matcher}` : ""}`];
  }
  if (found === undefined) return [`${name} is missing`];
  if (!isContainer(found) || !isContainer(wanted))
    return [`${name} is ${JSON.stringify(found)}, not ${JSON.stringify(wanted)}`];
  return Object.keys({ ...wanted, ...found }).flatMap((part) =>
    differences(found[part], wanted[part], [...key, Array.isArray(wanted) ? Number(part) : part]),
  );
}

/** What is wrong with a file that needs this change, as a sentence. */
export function describeEntries({ path, before, after }: FileChange): string {
  if (before === "") return `${path} is missing or empty.`;
  const isSettings = /\.(jsonc?|toml)$/.test(path);
  const found = isSettings ? differences(parseSettings(path, before), parseSettings(path, after), []) : [];
  if (found.length === 0) return `${path} is from another version, or has been edited.`;
  return `In ${path}, ${someOf(found, NAMED_ENTRIES)}.`;
}
