import { expect, test } from "vitest";
import { TomlFile } from "../../src/harnesses/setup/toml-file.js";
import { parseJsonc } from "../../src/jsonc.js";
import { LIMITS } from "../../src/limits.js";
import { normalize } from "../../src/normalize.js";
import * as OPERATIONS from "../../src/operations/catalog.js";
import { parseInput } from "../../src/operations/input/parse.js";
import { inputSchema } from "../../src/operations/input/schema.js";
import { refused } from "../support/decisions.js";

const LONG = "1".repeat(LIMITS.bodyBytes + 1);
const MANY = Array(LIMITS.checkedFiles + 1).fill("a");

/** Values for a field, each too large in one place. */
function oversized({ items, properties = {} }) {
  if (items) return [MANY, JSON.stringify(MANY), ...oversized(items).map((item) => [item])];
  const members = Object.entries(properties);
  return [LONG, ...members.flatMap(([name, field]) => oversized(field).map((value) => ({ [name]: value })))];
}

test.each(Object.entries(OPERATIONS))("every field of %s is bounded", (_name, operation) => {
  for (const input of oversized(inputSchema(operation)))
    expect(() => parseInput(operation, input)).toThrow(refused("too_large"));
});

test.each([
  ["inbox", { limit: `${"1".repeat(80_000)}x` }],
  ["boardRead", { scope: `${" ".repeat(80_000)}x` }],
  ["request", { to: "bob", topic: "t", why: `a${"\u2028".repeat(400_000)}` }],
  ["request", { to: "bob", topic: "t", files: Array(500).fill(" ".repeat(4000)) }],
  ["launch", { name: "a", command: Array(500).fill("x".repeat(4000)) }],
  ["send", { to: `["a",${"[".repeat(100)}${"]".repeat(100)}]`, body: "x" }],
])("%s is refused before it is read (%#)", (name, input) => {
  expect(() => parseInput(OPERATIONS[name], input)).toThrow(refused("too_large"));
});

test("a file may nest to the limit, and no deeper", () => {
  const lists = (depth) => "[".repeat(depth) + "]".repeat(depth);
  expect(parseJsonc(`// ${"[".repeat(99)}\n{"a":${lists(63)}}`, "file")).toHaveProperty("a");
  for (const deep of [lists(65), lists(100_000), "[},".repeat(100_000)]) {
    expect(() => parseJsonc(`{"a":${deep}}`, "file")).toThrow("file is nested more than 64 levels deep.");
  }
  for (const deep of [lists(65), lists(20_000)])
    expect(() => new TomlFile(`a = ${deep}`, "file")).toThrow(refused("too_large"));
});

test("marks are sorted 30 at a time, and ordinary text is normalised as ever", () => {
  const run = "\u0301\u0316".repeat(15);
  expect(normalize(run.repeat(100), "NFKC")).toBe(run.normalize("NFKC").repeat(100));
  expect(normalize("e\u0301 ﬁ ｶﾞ", "NFKC")).toBe("é fi ガ");
});
