import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { harmlessResult } from "../harmless.js";
import { removeStatusLines } from "../harnesses/claude-code/status-line-setup.js";
import { guardedRepositories, removeGuards, uninstallGuard } from "../harnesses/guard/install.js";
import { dataIn, removeData, removeProgram } from "../harnesses/setup/home-files.js";
import { everyTarget, type Outcome, setUp } from "../harnesses/setup/install.js";
import { missingPlaces, unrecordedGuard, unrecordedTargets } from "../harnesses/setup/moved.js";
import { homePath } from "../machine/paths.js";
import { stopServer } from "../machine/server-note.js";
import { stopWakers } from "../operations/wake/waker-processes.js";
import { confirm } from "./confirm.js";
import { agree, type SetupOptions } from "./installing.js";
import { EXIT } from "./output.js";
import { show, withBus } from "./perform.js";
import { reported } from "./render/install.js";
import { renderAllUninstalled, renderUninstallAllPlan } from "./render/uninstall-all.js";

/** Takes back everything that Postbook has added to this machine, and with `purge` its data too. */
export async function uninstallAll(options: SetupOptions & { purge?: boolean }, command: Command): Promise<void> {
  const home = homePath();
  const guardHere = unrecordedGuard(process.cwd(), home);
  const notFound = missingPlaces(home);
  const known = everyTarget(home);
  const targets = [...known, ...unrecordedTargets(process.cwd(), known, home)];
  const uninstall = (mode: "plan" | "write"): Outcome[] =>
    targets.map((target) => setUp(target, "remove", home, mode, targets));
  let outcomes = uninstall("plan");
  const isSound = (): boolean => outcomes.every(({ error }) => !error);
  const guards = [...guardedRepositories(home), ...(guardHere ? [guardHere] : [])];
  const statusLines = isSound() ? removeStatusLines(home, "plan") : [];
  const changes = [...outcomes.flatMap((outcome) => outcome.changes), ...statusLines];

  let stopped: number[] = [];
  const isAgreed = await agree(
    renderUninstallAllPlan(harmlessResult({ changes, guards })),
    changes.length + guards.length > 0,
    options,
    command,
  );
  if (isAgreed) {
    // The reverse of the order in which they were added, so that each file ends as it began.
    if (isSound()) removeStatusLines(home, "write");
    outcomes = uninstall("write");
    await removeGuards(home);
    if (guardHere) await uninstallGuard(guardHere, true);
    if (existsSync(join(home, "machine-id")))
      stopped = await withBus(command, (_call, door) => door.call(stopWakers, undefined));
    const server = await stopServer(home);
    if (server) stopped.push(server);
    // An entry that could not be removed still needs its launcher, and the record of what is left.
    if (isSound()) removeProgram(home);
    else process.exitCode = EXIT.failed;
  }
  const isPurged = isAgreed && isSound() && options.purge === true;
  if (isPurged) {
    await confirm(`Also delete all mail and history in ${home}? That cannot be undone.`, options.yes);
    removeData(home);
  }
  const harnesses = outcomes.filter((outcome) => outcome.changes.length > 0 || outcome.error).map(reported);
  show(
    command,
    {
      dry_run: !isAgreed,
      harnesses,
      guards,
      status_line: statusLines.length > 0,
      stopped,
      not_found: notFound,
      kept: dataIn(home),
    },
    renderAllUninstalled,
  );
}
