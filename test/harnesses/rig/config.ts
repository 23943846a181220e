// Edits that keep what Postbook's installer, or a test, has already put in a harness's files.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { applyEdits, modify, parse } from "jsonc-parser";

function edit(file, change) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, change(existsSync(file) ? readFileSync(file, "utf8") : ""));
}

/** Objects are merged key by key, and arrays are joined. Comments stay. */
export function mergeJson(file, settings) {
  edit(file, (source) => merged(source, [], settings));
}

function merged(source, path, value) {
  if (value.constructor === Object) {
    return Object.entries(value).reduce((text, [key, inner]) => merged(text, [...path, key], inner), source);
  }
  const present = path.reduce((parent, key) => parent?.[key], parse(source));
  const joined = Array.isArray(present) ? [...new Set([...present, ...value])] : value;
  return applyEdits(source, modify(source, path, joined, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
}

/** Sets top-level keys, and adds the tables that the file lacks. */
export function mergeToml(file, keys, tables) {
  const lines = (table) =>
    Object.entries(table)
      .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
      .join("");
  edit(file, (source) => {
    const kept = Object.keys(keys).reduce((text, key) => text.replace(new RegExp(`^${key} *=.*\n`, "m"), ""), source);
    const bottom = Object.entries(tables)
      .filter(([name]) => !source.includes(`[${name}]`))
      .map(([name, table]) => `\n[${name}]\n${lines(table)}`);
    return lines(keys) + kept + bottom.join("");
  });
}
