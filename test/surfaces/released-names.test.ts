import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { CHECKOUT, frozenFile, RELEASES } from "../../scripts/releases/folders.mjs";
import { gatherNames } from "../../scripts/releases/names.mjs";

let offered = new Set();
beforeAll(async () => {
  offered = new Set(await gatherNames(CHECKOUT));
});

test.each(RELEASES)("every name that release %s offered is still there", (release) => {
  const released = readFileSync(frozenFile(release, "names.txt"), "utf8").trimEnd().split("\n");
  const missing = released.filter((name) => !offered.has(name));
  expect(missing, "Bring these back: a release's list is never edited").toEqual([]);
});
