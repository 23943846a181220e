import { PostbookError } from "../errors.js";
import { SYSTEM } from "../events/catalog.js";
import * as roster from "../projections/roster.js";
import type { Presence } from "../store/activity.js";
import type { Context } from "./context.js";
import { blockersOf, queueWithObstacles } from "./files/conflicts.js";
import { heldUpBy } from "./work/held-up-by.js";

type WaitContext = Context & { presence: Presence };

/** Those who have yet to close a request or a handoff, or the work that it waits for. */
export function debtorsOfWork(workSeq: number, context: Context): string[] {
  return [...heldUpBy([workSeq], context)].filter((agent) => agent !== SYSTEM);
}

/** For an agent, those whom it waits for: to answer, or to let go of files. */
export function waitsFor(context: WaitContext): (agent: string) => string[] {
  const queue = [...queueWithObstacles(context)];
  return (agent) =>
    [
      ...context.presence.awaitedWork(agent).flatMap((seq) => debtorsOfWork(seq, context)),
      ...queue.filter(([{ data }]) => data.agent === agent).flatMap(([, obstacles]) => blockersOf(obstacles)),
    ].filter((other) => other !== agent);
}

/** Refuses to let the caller wait for these agents, if one of them is already waiting for the caller. */
export function refuseDeadlock(awaited: string[], context: WaitContext): void {
  const { tables, actor } = context;
  const next = waitsFor(context);
  // Breadth first, so that the shortest cycle is named. A map also yields the entries that are added meanwhile.
  const routes = new Map(awaited.filter((agent) => agent !== actor.id).map((agent) => [agent, [actor.id, agent]]));
  for (const [agent, route] of routes) {
    for (const other of next(agent)) if (!routes.has(other)) routes.set(other, [...route, other]);
  }
  const route = routes.get(actor.id);
  if (!route) return;
  const cycle = route.map((agent) => roster.nameOf(tables, agent));
  throw new PostbookError(
    "deadlock",
    `This would close a cycle of agents who wait for each other: ${cycle.join(" → ")}.`,
    `${cycle.at(-2)} is waiting for you. ${wayOut(route.at(-2) as string, context)}`,
  );
}

function wayOut(waiter: string, context: WaitContext): string {
  const { actor, presence } = context;
  if (presence.awaitedWork(waiter).some((seq) => debtorsOfWork(seq, context).includes(actor.id)))
    return "First answer its request (see inbox).";
  const isForHeld = [...queueWithObstacles(context)].some(
    ([{ data }, { held }]) => data.agent === waiter && held.some(({ reservation }) => reservation.agent === actor.id),
  );
  return isForHeld
    ? "First release the files that it has queued for, and then ask for all that you need in one call."
    : "It is behind you in the queue. Wait for your turn first, or give up your place with release.";
}
