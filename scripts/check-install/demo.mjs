import assert from "node:assert/strict";
import { resolve } from "node:path";

export function checkDemo({ program, run }) {
  assert.match(run("node", [resolve("scripts/demo.mjs"), "--program", program]), /exactly as they were/);
}
