import { open } from "../dist/index.js";
import { createScratch } from "../scripts/scratch.mjs";

export const now = () => Number(process.hrtime.bigint()) / 1e6;

export function median(values) {
  return values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)];
}

/**
 * The median milliseconds of each task. They take turns, so that a busy machine slows all of them
 * alike. A task that returns a number has timed itself.
 */
export async function compare(rounds, tasks) {
  const times = Object.fromEntries(Object.keys(tasks).map((name) => [name, []]));
  const warmUp = Math.ceil(rounds / 5);
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const [name, task] of Object.entries(tasks)) {
      const start = now();
      const result = await task(round);
      if (round >= warmUp) times[name].push(typeof result === "number" ? result : now() - start);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

const cleanUps = [];

/** A scratch home with these agents in one repository. It lasts until `cleanUp`. */
export function mailbox(...agents) {
  return mailboxAfter(() => {}, agents);
}

export async function mailboxAfter(prepare, agents = []) {
  const scratch = createScratch();
  await prepare(scratch);
  const cwd = scratch.repository("api");
  const bus = await open({ home: scratch.home });
  cleanUps.push(() => bus.close().finally(scratch.remove));
  for (const name of agents) await bus.register(name, { cwd });
  return { ...scratch, bus, cwd };
}

export async function cleanUp() {
  for (const step of cleanUps.splice(0)) await step();
}
