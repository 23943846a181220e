import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PostbookError } from "../../src/errors.js";
import { ChainCheck } from "../../src/events/chain.js";
import { readExport } from "../../src/events/export-file.js";
import { Comparison } from "../../src/globs/comparison.js";
import { parsePattern } from "../../src/globs/pattern.js";
import { KNOWN_HARNESSES } from "../../src/harnesses/catalog.js";
import * as OPERATIONS from "../../src/operations/catalog.js";
import { parseInput } from "../../src/operations/input/parse.js";
import { unseal } from "../../src/operations/sealed/unsealing.js";
import { matchAll, phrasesOf } from "../../src/projections/search/query.js";
import { indexedText } from "../../src/projections/search/terms.js";
import { encrypt } from "../../src/sealed/envelope.js";
import { newKey, publicKeysOf } from "../../src/sealed/keys.js";
import { sandbox } from "../support/sandbox.js";

const SEEDED = { seed: 20260304, numRuns: 500 };
const madeOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((all) => all.join(""));
const text = madeOf(...'aB1 ."*[]{}\\\n\0\u0301\ufdfa会🚀', "\ud800");
const anything = fc.oneof(text, fc.jsonValue(), fc.json());

/** The result, or undefined for a refusal. Any other error fails the test. */
function orRefused(work) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof PostbookError)) throw error;
  }
}

test("any input is read or refused", () => {
  const calls = fc.constantFrom(...Object.values(OPERATIONS)).chain((operation) => {
    const names = fc.constantFrom(...Object.keys(operation.fields), "as", "constructor");
    return fc.tuple(fc.constant(operation), fc.dictionary(names, anything, { maxKeys: 3 }));
  });
  const property = fc.property(calls, ([operation, input]) => {
    expect(orRefused(() => parseInput(operation, input)) ?? {}).toBeTypeOf("object");
  });
  fc.assert(property, SEEDED);
});

test("matching a glob takes steps in proportion to its weight and the path, and agrees with overlap", () => {
  const glob = madeOf(..."ab/*?[]!-{},\0", "**", "/**/", "{a,b/a}", "{**,b}");
  const property = fc.property(glob, madeOf(..."ab/"), (path, file) => {
    const parsed = orRefused(() => parsePattern({ path }));
    if (!parsed) return;
    const comparison = new Comparison();
    const covers = comparison.covers({ path }, file.split("/"));
    expect(comparison.budget.spent - parsed.steps).toBeLessThan(8 * (parsed.weight + 4) * (file.length + 1));
    expect(comparison.commonPath({ path }, { path: file, exact: "file" }) !== undefined).toBe(covers);
    orRefused(() => comparison.commonPath({ path }, { path: [...path].reverse().join("") }));
  });
  fc.assert(property, SEEDED);
});

test("search terms grow in proportion to their text", () => {
  const property = fc.property(text, (typed) => {
    expect(indexedText(typed).length).toBeLessThanOrEqual(20 * typed.length);
    expect(matchAll(phrasesOf(typed)).length).toBeLessThanOrEqual(50 * typed.length);
  });
  fc.assert(property, SEEDED);
});

test("an export with a changed field is read, or refused by its line", async () => {
  const box = sandbox();
  const record = JSON.parse((await (await box.bus()).exportPage()).text.split("\n")[0]);
  const file = join(box.root, "export");
  const property = fc.asyncProperty(fc.constantFrom(...Object.keys(record)), anything, async (field, value) => {
    writeFileSync(file, JSON.stringify({ ...record, [field]: value }));
    const read = readExport(file, new ChainCheck(), { allowsGaps: false, onBatch() {} });
    expect([true, "invalid_input"]).toContain(await read.catch(({ code }) => code));
  });
  await fc.assert(property, { ...SEEDED, numRuns: 200 });
});

test("whatever arguments a model gives a tool, its hook finds only file names", () => {
  const names = fc.constantFrom("file_path", "path", "command", "input");
  const tools = fc.constantFrom("Edit", "apply_patch", "edit", "replace");
  const property = fc.property(tools, fc.oneof(anything, fc.dictionary(names, anything)), (tool, given) => {
    for (const harness of KNOWN_HARNESSES) {
      const hook_event_name = harness.name === "gemini" ? "BeforeTool" : "PreToolUse";
      const payload = { hook_event_name, tool_name: tool, toolName: tool, tool_input: given, toolArgs: given };
      const { files = [] } = harness.readHook?.({ ...payload, file: given }, "preToolUse") ?? {};
      expect(files.filter((file) => typeof file !== "string")).toEqual([]);
    }
  });
  fc.assert(property, { ...SEEDED, numRuns: 200 });
});

test("whatever an envelope holds, it is thrown away or gives a body", () => {
  const identity = { address: "bob@relay.example", sign_priv: newKey(), box_priv: newKey() };
  const to = { address: identity.address, box_pub: publicKeysOf(identity).box_pub };
  const msg = fc.dictionary(fc.constantFrom("id", "text", "subject", "thread", "kind"), anything);
  const sealed = fc.record({ msg: msg.map((own) => ({ ...own, from: to.address, to: to.address })), keys: anything });
  const property = fc.property(fc.oneof(text, sealed.map(JSON.stringify)), (plaintext) => {
    expect(unseal(identity, encrypt(plaintext, to))?.content.body ?? "").toBeTypeOf("string");
  });
  fc.assert(property, { ...SEEDED, numRuns: 200 });
});
