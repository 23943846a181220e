import { fork } from "node:child_process";
import { once } from "node:events";
import { mailbox, now } from "./measure.mjs";

const MILLISECONDS = 10_000;

/** One writing process in each of these homes, all at once. */
export async function writeTogether(homes) {
  await homes[0].bus.register("sink");
  for (const [n, { bus }] of homes.entries()) await bus.register(`writer-${n}`);
  const writers = homes.map(({ env }, n) => fork(new URL("writer.mjs", import.meta.url), [`writer-${n}`], { env }));
  const answers = () => Promise.all(writers.map(async (writer) => (await once(writer, "message"))[0]));
  await answers();
  const start = now();
  for (const writer of writers) writer.send(MILLISECONDS);
  const outcomes = await answers();
  const total = (name) => outcomes.reduce((sum, outcome) => sum + outcome[name], 0);
  return {
    each: (now() - start) / total("sent"),
    errors: total("errors"),
    longest: Math.max(...outcomes.map(({ longest }) => longest)),
  };
}

export async function run(report) {
  const one = await writeTogether([await mailbox()]);
  const many = await writeTogether(Array(16).fill(await mailbox()));
  report("Time a send, with 16 writing processes", many.each, "with one", one.each, 1.4);
  report.limit("The longest of their sends", many.longest, 500, "ms");
  report.limit("Their errors", many.errors, 0);
}
