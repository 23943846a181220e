import type { LaunchEnd } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as board from "../../projections/board.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import { type AwaitedKey, errorKeyOf } from "../board/awaited-keys.js";
import { change } from "../board/board-write.js";
import type { Context, DecisionContext } from "../context.js";

/** A worker's name is never used twice, so neither is this. */
export function resultKeyOf(worker: string): string {
  return `results/${worker}`;
}

export function planKeyOf(orchestrator: string): string {
  return `plans/${orchestrator}`;
}

/** Only what has been written in this launch's run counts. */
export function keyStatus(
  key: string,
  { scope, run_seq = 0 }: launches.Launch,
  { tables }: Context,
): AwaitedKey["status"] {
  const exists = (name: string): boolean => (board.current(tables, scope, name)?.seq ?? 0) > run_seq;
  return exists(key) ? "written" : exists(errorKeyOf(key)) ? "failed" : "missing";
}

/** Ends a launch. A worker that leaves no result gets an error in the same decision, so that nobody waits for ever. */
export function exit(
  launch: launches.Launch,
  cause: LaunchEnd,
  status: number | null,
  why: string,
  context: Context,
  left_pids?: number[],
): Draft[] {
  const { id, agent, scope, result_key } = launch;
  const owesResult = result_key !== undefined && keyStatus(result_key, launch, context) === "missing";
  const error = `${roster.nameOf(context.tables, agent)} left no result: ${why}.`;
  return [
    {
      type: "launch.exited",
      data: { launch: id, agent, cause, status, ...(left_pids && { left_pids }) },
      content: { reason: why },
    },
    ...(owesResult ? change(scope, errorKeyOf(result_key), error, context) : []),
  ];
}

/** The first launch that can no longer run, with or without a server. One at a time, since its error may doom the next. */
export function endLostLaunches(context: DecisionContext): Draft[] {
  for (const launch of launches.live(context.tables)) {
    if (launch.server) {
      if (context.presence.livenessOf(launch.server) === "dead")
        return exit(launch, "lost", null, "the server died", context);
      continue;
    }
    if (launch.is_stopping) return exit(launch, "stopped", null, "it was stopped before it began", context);
    const failed = launch.depends_on?.find((key) => keyStatus(key, launch, context) === "failed");
    if (failed) return exit(launch, "failed", null, `it depends on ${failed}, which has failed`, context);
  }
  return [];
}
