import type { Field } from "../operation.js";

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)$/;

/** Reads a sloppy value by its declared type. What cannot be read is left for validation to refuse. */
export function tidy(value: unknown, field: Field | undefined): unknown {
  if (!field) return value;
  if (field.type === "array") return asList(value).map((item) => tidy(item, field.items));
  if (typeof value === "string") return tidyString(value, field);
  if (!field.properties || typeof value !== "object" || value === null || Array.isArray(value)) return value;

  const present = Object.entries(value).filter(([, entry]) => entry !== null && entry !== undefined);
  return Object.fromEntries(present.map(([name, entry]) => [name, tidy(entry, field.properties?.[name])]));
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
