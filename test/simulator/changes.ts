// What looks at a worktree log, without the git. Two of them may well find the same thing.
import assert from "node:assert/strict";
import { recordPairs } from "../../src/operations/changes/compare.js";
import { recordLook } from "../../src/operations/changes/record-look.js";
import { recordStop } from "../../src/operations/changes/stop-once.js";
import * as changes from "../../src/projections/changes.js";
import { agentOf } from "./turns.js";
import { AGENTS } from "./world.js";

const WORKTREES = ["/simulated", "/simulated-side"];

export async function change(world, who) {
  const [agent, other] = [await agentOf(world, who), await agentOf(world, world.pick(AGENTS))];
  if (!agent || !other) return;
  const { runtime } = world.door;
  const { machine } = runtime.home;
  const repository = await runtime.locate("/simulated");
  const look = async (worktree, found) => {
    const input = {
      site: { machine, worktree },
      repository,
      findings: { started: [], ended: [], byShell: [], ...found },
    };
    await world.apply(recordLook, input);
    const position = world.door.changes.position();
    await world.apply(recordLook, input);
    assert.equal(world.door.changes.position(), position, "a second look doubled what the first had logged");
  };
  const path = world.pick(["src/a.ts", "docs/a.md"]);
  await look(WORKTREES[0], { started: [{ agent, path, via: "edit" }] });
  const own = changes.ofAgent(runtime.store.tables, agent)[0];
  const next = world.pick(["nothing", "end", "stop", "conflict"]);
  if (next === "end")
    await look(own.worktree, { ended: [{ ...own, reason: "lost", by: world.pick([other, undefined]) }] });
  if (next === "stop") {
    const objection = { harms: [{ ...own, owner: agent }], via: "edit", deed: "touch", work: "changes" };
    await world.apply(recordStop, { ...objection, agent: other, passes: world.chance(0.5) });
  }
  if (next === "conflict") {
    await look(WORKTREES[1], { started: [{ agent: other, path, via: "shell" }] });
    for (const clashes of [[{ path, lines: [[], []] }], []].slice(0, world.pick([1, 2])))
      await world.apply(recordPairs, { machine, pairs: [{ worktrees: WORKTREES, clashes }] });
  }
}
