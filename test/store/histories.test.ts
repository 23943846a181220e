import { expect, test } from "vitest";
import {
  callsOn,
  LAST_CALLS,
  SHAPES,
  unlessNotFound,
  withEveryQuery,
  writeShape,
} from "../../bench/worst-history/shapes.mjs";
import * as METHODS from "../../src/operations/methods.js";
import { sandbox } from "../support/sandbox.js";

const [SMALL, LARGE] = [400, 4000];

/** For each call, the statements and rows that it reads: in all, and the most statements between two turns of the event loop. */
async function stepsOn(shape, size) {
  const box = sandbox();
  const { file, id } = writeShape(box.root, shape, size);
  await box.json(["import", file]);
  const bus = await box.bus();
  const { connection } = bus.door.runtime.store;
  let counts = { total: 0, sinceTurn: 0, longest: 0 };
  for (const method of ["run", "get", "all", "value", "column"]) {
    const original = connection[method].bind(connection);
    connection[method] = (...args) => {
      const result = original(...args);
      counts.total += 1 + (Array.isArray(result) ? result.length : 0);
      if (counts.sinceTurn++ === 0) setImmediate(() => Object.assign(counts, { sinceTurn: 0 }));
      counts.longest = Math.max(counts.longest, counts.sinceTurn);
      return result;
    };
  }
  const measured = [];
  const last = LAST_CALLS.map(([name, as, input]) => [name, as, input(id)]);
  for (const [name, as, input] of [...withEveryQuery(callsOn(id, size), METHODS), ...last]) {
    await new Promise(setImmediate);
    counts = { total: 0, sinceTurn: 0, longest: 0 };
    await bus.as(as)[name](input).catch(unlessNotFound);
    measured.push({ call: `${name} as ${as}`, ...counts });
  }
  return measured;
}

test.each(Object.keys(SHAPES))(
  "on %s, work grows no faster than the history, and comes in short steps",
  async (shape) => {
    const [small, large] = [await stepsOn(shape, SMALL), await stepsOn(shape, LARGE)];
    expect(large.filter(({ total }, index) => total > 13 * small[index].total)).toEqual([]);
    // A send takes about 25 statements.
    expect(large.filter(({ longest }) => longest > 500 * 25)).toEqual([]);
  },
);
