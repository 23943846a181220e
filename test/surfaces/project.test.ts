import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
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

test("the import check fails on an import that points the wrong way", async () => {
  const box = sandbox();
  writeFileSync(join(box.folder("src/events"), "log.ts"), 'import { open } from "../bus/open.js";');
  const { status, stdout } = await box.run(process.execPath, [resolve("scripts/check-imports.mjs"), "src"]);
  expect([status, stdout]).toEqual([1, "src/events/log.ts imports ../bus/open.js, from a later layer.\n"]);
});
