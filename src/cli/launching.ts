import { resolve } from "node:path";
import type { Command } from "commander";
import type { Door } from "../bus/door.js";
import { PostbookError } from "../errors.js";
import { ENGINES } from "../events/catalog.js";
import { harmlessResult } from "../harmless.js";
import { monotonicNow } from "../machine/clock.js";
import { programOf } from "../machine/processes.js";
import { tidyName } from "../operations/agents/names.js";
import * as OPERATIONS from "../operations/catalog.js";
import type { Operation } from "../operations/operation.js";
import { namesToStart } from "../operations/swarm/launch-team.js";
import type { LaunchView } from "../operations/swarm/launch-view.js";
import { lostLaunches } from "../operations/swarm/supervising.js";
import { pidsMarkedBy } from "../swarm/launch-marks.js";
import { endLaunches } from "../swarm/process-tree.js";
import { confirm } from "./confirm.js";
import { EXIT, print } from "./output.js";
import { asDirector, type Call, show, withBus } from "./perform.js";
import { renderLaunched, renderStopped, renderTeamLaunched, renderTeamPlan } from "./render/swarm.js";
import { showingOutput } from "./running.js";
import { ensureServer } from "./server-process.js";

const TICK_MILLISECONDS = 500;

/** Waits until these launches all pass a test. If the server dies meanwhile, they end as lost. */
async function until(
  call: Call,
  door: Door,
  isOurs: (launch: LaunchView) => boolean,
  test: (launch: LaunchView) => boolean,
): Promise<LaunchView[]> {
  for (;;) {
    const position = door.changes.position();
    const ours = (await call(OPERATIONS.listLaunches, { all: true })).launches.filter(isOurs);
    if (ours.every(test)) return ours;
    await door.changes.next(position, TICK_MILLISECONDS);
    if (ours.some(({ state }) => state === "waiting")) await ensureServer(door.home.path);
  }
}

/** With patience, it also waits that long for each to report or to end. */
export async function untilStarted(
  call: Call,
  door: Door,
  isOurs: (launch: LaunchView) => boolean,
  patienceMilliseconds = 0,
): Promise<LaunchView[]> {
  await ensureServer(door.home.path);
  const deadline = monotonicNow() + patienceMilliseconds;
  return until(
    call,
    door,
    isOurs,
    ({ state }) => state !== "waiting" && (state !== "starting" || monotonicNow() >= deadline),
  );
}

/** Asks for a launch, and stays until the server has started it or said why not. */
export function launchWith<Input>(
  operation: Operation<Input, { launch: LaunchView }>,
  input: { direction?: string; cwd?: string } & Record<string, unknown>,
  command: Command,
): Promise<void> {
  return asDirector(command, async (call, door) => {
    const { direction, cwd = process.cwd() } = input;
    const isNew =
      direction !== undefined &&
      !(await call(OPERATIONS.listDirections, {})).directions.some(({ name }) => name === tidyName(direction));
    if (isNew)
      await showingOutput(command, (options) =>
        call(OPERATIONS.createDirection, { name: direction, cwd: resolve(cwd) }, options),
      );
    const { id } = (await call(operation, input)).launch;
    const [launch] = (await untilStarted(call, door, (each) => each.id === id)) as [LaunchView];
    if (launch.exit?.cause !== "failed") return show(command, { launch }, renderLaunched);
    const hint = launch.exit.reason?.endsWith("the server's path")
      ? `The server keeps the path that it was started with; \`postbook serve --stop\` renews it. The engines are ${ENGINES.join(", ")}.`
      : "Mend that, and launch it again.";
    throw new PostbookError("not_found", `${launch.agent} could not be started: ${launch.exit.reason}.`, hint);
  });
}

export function stop(name: string, _options: object, command: Command): Promise<void> {
  return withBus(command, async (call, door) => {
    const { stopping } = await call(OPERATIONS.stopWorker, { name });
    const ours = await until(
      call,
      door,
      ({ agent }) => stopping.includes(agent),
      ({ state }) => state === "exited",
    );
    const latest = new Map(ours.map((launch) => [launch.agent, launch]));
    // No server is there to end what a launch has left that went down with the last one.
    const lost = (await door.call(lostLaunches, name)).filter(({ id }) => pidsMarkedBy([id]).length > 0);
    const lostIds = lost.map(({ id }) => id);
    const left = [
      ...[...latest.values()].flatMap(({ exit }) => exit?.left_pids ?? []),
      ...(lostIds.length > 0 ? await endLaunches(lostIds, []) : []),
    ];
    const stopped = [...new Set([...stopping, ...lost.map(({ agent }) => agent)])];
    const not_ended = left.map((pid) => ({ pid, program: programOf(pid) }));
    if (left.length > 0) process.exitCode = EXIT.failed;
    show(command, { stopped, ...(left.length > 0 && { not_ended }) }, renderStopped);
  });
}

export function launchTeam(
  team: string,
  { yes, dryRun, skipPermissions, resume }: Partial<Record<"yes" | "dryRun" | "skipPermissions" | "resume", boolean>>,
  command: Command,
): Promise<void> {
  return withBus(command, async (call, door) => {
    const input = { team, skip_permissions: skipPermissions, resume };
    const plan = await call(OPERATIONS.launchTeam, { ...input, dry_run: true });
    if (dryRun || namesToStart(plan.slots).length === 0) return show(command, plan, renderTeamPlan);
    if (!command.optsWithGlobals().json) print(renderTeamPlan(harmlessResult(plan)));
    await confirm("Launch them?", yes);
    await ensureServer(door.home.path);
    const launched = await call(OPERATIONS.launchTeam, input);
    const names = namesToStart(launched.slots);
    const started = await untilStarted(call, door, ({ agent }) => names.includes(agent));
    const failed = [...new Map(started.map((launch) => [launch.agent, launch])).values()].flatMap(({ agent, exit }) =>
      exit?.cause === "failed" ? { agent, reason: exit.reason } : [],
    );
    if (failed.length > 0) process.exitCode = EXIT.failed;
    show(command, { ...launched, ...(failed.length > 0 && { failed }) }, (shown) =>
      renderTeamLaunched(names.length, shown.failed),
    );
  });
}
