import type { Field } from "../operation.js";

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)$/;

/** Reads a sloppy value by its declared type. What cannot be read is left for validation to refuse. */
export function tidy(value: unknown, field: Field | undefined): unknown {
  if (!field) return value;
  if (field.type === "array") return asList(value).map((item) => tidy(item, field.items));
  if (typeof value === "string") return tidyString(value, field);
  if (!field.properties || typeof value !== "object" || value === null || Array.isArray(value)) return value;

  const present = Object.entries(value)
    .map(([name, entry]): [string, unknown] => [name, withoutEmptyItems(entry, name, field)])
    .filter(([name, entry]) => !isAbsent(entry, name, field));
  return Object.fromEntries(present.map(([name, entry]) => [name, tidy(entry, field.properties?.[name])]));
}

/** Models send null or an empty string for what they mean to leave out. */
function isAbsent(entry: unknown, name: string, { properties, required }: Field): boolean {
  if (entry !== "") return entry === null || entry === undefined;
  return !(required as string[] | undefined)?.includes(name) && properties?.[name]?.minLength !== 0;
}

/** They do the same inside an optional list. One that held nothing else is absent. */
function withoutEmptyItems(entry: unknown, name: string, { properties, required }: Field): unknown {
  const list = properties?.[name];
  if (!list?.items || list.items.minLength === 0 || (required as string[] | undefined)?.includes(name)) return entry;
  const items = asList(entry);
  if (!items.includes("")) return entry;
  const filled = items.filter((item) => item !== "");
  return filled.length > 0 ? filled : undefined;
}

function tidyString(value: string, field: Field): unknown {
  // A lone surrogate would read back from the store as something else.
  if (!field.enum && field.type !== "boolean" && field.type !== "integer" && field.type !== "number") {
    return value.toWellFormed();
  }
  const word = value.trim().toLowerCase();
  if (field.type === "boolean" && (word === "true" || word === "false")) return word === "true";
  return !field.enum && NUMBER.test(word) ? Number(word) : word;
}

export function looksLikeList(value: unknown): value is string {
  return typeof value === "string" && /^\s*\[\s*["{\]]/.test(value);
}

export function asList(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  if (looksLikeList(value)) {
    try {
      return JSON.parse(value);
    } catch {
      // It only looked like JSON, so it is one bare item.
    }
  }
  return [value];
}
