import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { importSources } from "../scripts/import-sources.mjs";
import { POSTBOOK } from "../scripts/scratch.mjs";
import { compare, mailbox, mailboxAfter, median, now } from "./measure.mjs";
import { body } from "./text.mjs";
import { callsOn, LAST_CALLS, SHAPES, unlessNotFound, withEveryQuery, writeShape } from "./worst-history/shapes.mjs";

const [SMALL, LARGE, MOST_GROWTH, SENDS] = [1000, 10_000, 13, 500];

/** How long a call takes, and the longest that it keeps the event loop from turning. It holds the lock no longer. */
async function timed(call) {
  const start = now();
  let [turnedAt, hold, isOver] = [start, 0, false];
  const turn = () => {
    hold = Math.max(hold, now() - turnedAt);
    turnedAt = now();
    if (!isOver) setImmediate(turn);
  };
  setImmediate(turn);
  await call().catch(unlessNotFound);
  isOver = true;
  turn();
  return { time: now() - start, hold };
}

async function measure(shape, size, methods) {
  let id;
  const { bus, root } = await mailboxAfter(({ root: folder, env }) => {
    const written = writeShape(folder, shape, size);
    id = written.id;
    execFileSync(process.execPath, [POSTBOOK, "import", written.file], { env });
  });
  const once = [
    ["verify", "director", () => ({})],
    ["backup", "director", () => ({ file: join(root, "backup.db") })],
    ["replay", "director", () => ({})],
    ...LAST_CALLS,
  ].map(([name, as, input]) => [name, as, input(id), 1]);
  const rows = [];
  for (const [name, as, input, rounds = "at" in input ? 1 : 5] of [
    ...withEveryQuery(callsOn(id, size), methods),
    ...once,
  ]) {
    const runs = [];
    while (runs.length < rounds) runs.push(await timed(() => bus.as(as)[name](input)));
    const [time, hold] = ["time", "hold"].map((figure) => median(runs.map((each) => each[figure])));
    rows.push({ work: `${name}${"at" in input ? " in the past" : ""}, on ${shape}`, time, hold });
  }
  return rows;
}

export async function run(report) {
  const { METHODS } = await importSources("methods", 'export * as METHODS from "./src/operations/methods.ts";');
  const [alice, text] = [(await mailbox("alice", "bob")).bus.as("alice"), body()];
  const { send } = await compare(SENDS, { send: () => alice.send({ to: ["bob"], body: text }) });
  const rows = [];
  for (const shape of Object.keys(SHAPES)) {
    const [small, large] = [await measure(shape, SMALL, METHODS), await measure(shape, LARGE, METHODS)];
    // A call that is quicker than a send is too quick for its ratio to mean anything.
    rows.push(...large.map((row, index) => ({ ...row, base: Math.max(small[index].time, send) })));
  }
  const worst = (figure, target) =>
    rows
      .toSorted((left, right) => figure(right) - figure(left))
      .filter((row, place) => place < 3 || figure(row) > target);
  for (const { work, time, base } of worst((row) => row.time / row.base, MOST_GROWTH))
    report(`Growth: ${work}`, time, "a tenth of it", base, MOST_GROWTH);
  for (const { work, hold } of worst((row) => row.hold / (SENDS * send), 1))
    report(`Longest hold: ${work}`, hold, `${SENDS} sends`, SENDS * send, 1);
}
