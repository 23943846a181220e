import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Codex trusts a hook by its content and its place in the list, so neither may change. */
export async function checkHooks({ released, current }, machines) {
  const home = machines.add();
  const installed = async (program) => {
    await home.cli(program)("install", "--yes", "--harness", "codex");
    return JSON.parse(readFileSync(join(home.root, ".codex/hooks.json"), "utf8")).hooks;
  };
  const [before, after] = [await installed(released), await installed(current)];
  for (const [event, entries] of Object.entries(before))
    assert.deepEqual(after[event].slice(0, entries.length), entries);
  const [kept, all] = [before, after].map((hooks) => Object.values(hooks).flat().length);
  return `${kept} entries are as they were, and ${all - kept} are new.`;
}
