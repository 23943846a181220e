import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { mustMatch, requireAllMatched } from "../../scripts/replacements.mjs";
import { LIBRARY, sandbox } from "../support/sandbox.js";

test("the demo plays the main job with two MCP clients, and a rebuild changes nothing", async () => {
  const { status, stdout, stderr } = await sandbox().run(process.execPath, [resolve("scripts/demo.mjs")]);
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(
    /a handoff from api.*is accepted.*is done.*web → api · result: done.*Rebuilt.*Sound:.*exactly as they were/s,
  );
});

test("the built library exports little, and fails with its one error class", async () => {
  const library = await import(LIBRARY);
  expect(Object.keys(library).sort()).toEqual(["PostbookError", "open"]);
  const bus = await library.open({ home: sandbox().home });
  await expect(bus.send({ to: ["bob"], body: "x" })).rejects.toBeInstanceOf(library.PostbookError);
  await bus.close();
});

test.each([
  ["events", 'import { open } from "../bus/open.js";', "imports ../bus/open.js, from a later layer"],
  ["api", 'import type { Runtime } from "../bus/runtime.js";', "which lies behind the door"],
  ["cli", 'import { Store } from "../store/store.js";', "which lies behind the door"],
  ["wake", 'import { task } from "../operations/operation.js";', "to define an operation"],
  ["events", 'import type { Other } from "./other.js";', "These import each other"],
])("the import check fails on this in %s: %s", async (folder, line, fault) => {
  const box = sandbox();
  writeFileSync(join(box.folder(`src/${folder}`), "one.ts"), line);
  writeFileSync(join(box.folder(`src/${folder}`), "other.ts"), 'import type { One } from "./one.js";');
  const { status, stdout } = await box.run(process.execPath, [resolve("scripts/check-imports.mjs")]);
  expect([status, stdout]).toEqual([1, expect.stringContaining(fault)]);
});

test("the build fails if a replacement no longer finds its module", () => {
  const replacement = mustMatch("a private path", () => "replaced");
  expect(requireAllMatched).toThrow("no longer finds a private path");
  expect(replacement()).toBe("replaced");
  expect(requireAllMatched).not.toThrow();
});
