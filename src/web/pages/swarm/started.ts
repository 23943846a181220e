import type { LaunchView } from "../../../operations/swarm/launch-view.js";
import { call, Refusal } from "../../data/client.js";

const TICK_MILLISECONDS = 150;
const MOST_TICKS = 100;

/** A launch is only asked for. This waits for the server to start these agents, and says which it could not. */
export async function requireStarted(agents: string[]): Promise<void> {
  let ours: LaunchView[] = [];
  for (let tick = 0; tick < MOST_TICKS; tick++) {
    const { launches } = await call("listLaunches", { all: true });
    ours = agents.flatMap((name) => launches.findLast(({ agent }) => agent === name) ?? []);
    if (ours.every(({ state }) => state !== "waiting")) break;
    await new Promise((resolve) => setTimeout(resolve, TICK_MILLISECONDS));
  }
  const failed = ours.filter(({ pid }) => pid === null);
  if (failed.length === 0) return;
  const causes = failed.map(({ agent, exit }) => `${agent} has not started: ${exit?.reason ?? "it is still waiting"}.`);
  throw new Refusal("not_found", causes.join("\n"), failed.length < ours.length ? "The others are running." : "");
}
