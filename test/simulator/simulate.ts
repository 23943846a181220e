import { mkdirSync, rmSync } from "node:fs";
import { checkHeldWork } from "./held-work.js";
import { checkMail, checkReservations, checkWakes, eventsOf } from "./invariants.js";
import { checkOpenWork } from "./open-work.js";
import { STEPS } from "./steps.js";
import { AGENTS, World } from "./world.js";

const TOTAL_WEIGHT = STEPS.reduce((sum, [weight]) => sum + weight, 0);

/** Runs one seed in a new home, and returns its events. `plant` may put a fault into each process that opens the store. */
export async function simulate(seed, home, { steps = 80, plant, keeps = false } = {}) {
  mkdirSync(home);
  const world = new World(seed, home, plant);
  await world.open();
  try {
    for (const agent of AGENTS) await world.hook(agent, "start", { state: "idle" });
    for (let step = 0; step < steps; step++) {
      let point = world.random() * TOTAL_WEIGHT;
      const [, run] = STEPS.find(([weight]) => {
        point -= weight;
        return point < 0;
      });
      await run(world, world.pick(AGENTS));
      checkReservations(world);
    }
    await checkOpenWork(world, 7200);
    await checkWakes(world);
    await checkOpenWork(world, 300);
    await checkHeldWork(world);
    checkMail(world);
    await world.call("director", "verify");
    return eventsOf(world);
  } catch (cause) {
    throw new Error(`Seed ${seed}: ${cause.message}\nRepeat it with POSTBOOK_TEST_SEEDS=${seed}-${seed}.`, { cause });
  } finally {
    await world.door.close();
    if (!keeps) rmSync(home, { recursive: true });
  }
}
