import { PostbookError } from "../errors.js";
import * as roster from "../projections/roster.js";
import * as threads from "../projections/threads.js";
import type { Presence } from "../store/activity.js";
import type { Context } from "./context.js";
import { blockersOf, queueWithObstacles } from "./files/conflicts.js";

type WaitContext = Context & { presence: Presence };

/** Those who have yet to close a request or a handoff. */
export function debtorsOf(workSeq: number, { tables }: Context): string[] {
  return threads
    .workOf(tables, workSeq)
    .filter(threads.isOpen)
    .map(({ recipient }) => recipient);
}

/** For an agent, those whom it waits for: to answer, or to let go of files. */
export function waitsFor(context: WaitContext): (agent: string) => string[] {
  const queue = [...queueWithObstacles(context)];
  return (agent) =>
    [
      ...context.presence.awaitedWork(agent).flatMap((seq) => debtorsOf(seq, context)),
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
  const cycle = routes.get(actor.id)?.map((agent) => roster.nameOf(tables, agent));
  if (!cycle) return;
  throw new PostbookError(
    "deadlock",
    `This would close a cycle of agents who wait for each other: ${cycle.join(" → ")}.`,
    `${cycle.at(-2)} is waiting for you. First answer that request (see inbox), or release the files that it has queued for.`,
  );
}
