import { existsSync } from "node:fs";
import type { Command } from "commander";
import { HARNESSES } from "../events/catalog.js";
import { harmlessResult } from "../harmless.js";
import { isPresent, requireHarness, SETUPS } from "../harnesses/catalog.js";
import { setUpStatusLine } from "../harnesses/claude-code/status-line-setup.js";
import { type Outcome, setUp, snippetsOf, withEarlierOptions } from "../harnesses/setup/install.js";
import { writeLauncher } from "../harnesses/setup/launcher.js";
import { isSameTarget, readManifest } from "../harnesses/setup/manifest.js";
import type { Intent } from "../harnesses/setup/plan.js";
import { writeSetting } from "../harnesses/setup/settings-file.js";
import type { Target } from "../harnesses/setup/setup.js";
import { homePath } from "../machine/paths.js";
import { locate } from "../machine/place.js";
import { toolsOf } from "../operations/tool-groups.js";
import { loadSettings } from "../settings.js";
import { ask, canAsk, confirm } from "./confirm.js";
import { EXIT, print } from "./output.js";
import { show, withBus } from "./perform.js";
import {
  renderChanges,
  renderInstalled,
  renderPlan,
  renderSnippets,
  renderUninstalled,
  reported,
} from "./render/install.js";

export interface SetupOptions {
  harness?: string[];
  scope?: "user" | "project";
  tools?: string[];
  wake?: boolean;
  writableRoot?: boolean;
  print?: boolean;
  yes?: boolean;
  dryRun?: boolean;
}

/** A harness that is asked for by name counts as present. */
async function targetsOf(
  { harness = ["all"], scope, tools, writableRoot }: SetupOptions,
  isWanted: typeof isPresent,
): Promise<Target[]> {
  const names = harness.flatMap((name) => (name === "all" ? HARNESSES.filter(isWanted) : requireHarness(name).name));
  const project = scope === "project" ? (await locate(process.cwd(), "")).worktree : undefined;
  return [...new Set(names)].map((name) =>
    withEarlierOptions({ harness: name, project, tools, writableRoot }, homePath()),
  );
}

/** Shows the plan and asks. False if nothing is to be written. */
export async function agree(
  plan: string,
  hasChanges: boolean,
  { yes, dryRun }: SetupOptions,
  command: Command,
): Promise<boolean> {
  if (!command.optsWithGlobals().json) print(plan);
  if (!dryRun && hasChanges) await confirm("Make these changes?", yes);
  return !dryRun;
}

async function change(
  targets: Target[],
  intent: Intent,
  options: SetupOptions,
  command: Command,
  before?: () => Promise<void>,
): Promise<Outcome[]> {
  const run = (mode: "plan" | "write"): Outcome[] =>
    targets.map((target) => setUp(target, intent, homePath(), mode, targets));
  let outcomes = run("plan");
  if (
    await agree(
      renderPlan(harmlessResult(outcomes)),
      outcomes.some(({ changes }) => changes.length > 0),
      options,
      command,
    )
  ) {
    await before?.();
    outcomes = run("write");
  }
  if (outcomes.some(({ error }) => error)) process.exitCode = EXIT.failed;
  return outcomes;
}

export async function install(options: SetupOptions, command: Command): Promise<void> {
  const home = homePath();
  if (options.tools) toolsOf(options.tools);
  const targets = await targetsOf(options, options.print ? () => true : isPresent);
  if (options.print) {
    if (!options.dryRun) writeLauncher(home);
    return show(command, { files: targets.flatMap((target) => snippetsOf(target, home)) }, renderSnippets);
  }

  for (const target of targets) {
    const question = target.writableRoot === undefined && SETUPS[target.harness].sandboxQuestion;
    if (question && !options.yes && !options.dryRun && canAsk()) target.writableRoot = await ask(question);
  }
  // A plain run after an upgrade refreshes the projects and the other profiles too.
  const isPlain = !options.harness && options.scope !== "project";
  const isElsewhere = (other: Target): boolean =>
    existsSync(other.project ?? other.profile ?? "") && !targets.some((target) => isSameTarget(target, other));
  if (isPlain) targets.push(...readManifest(home).targets.filter(isElsewhere));
  const harnesses = await change(targets, "add", options, command, async () => {
    // The store is made now, so that no hook has to.
    await withBus(command, async () => writeLauncher(home));
    if (options.wake !== undefined) writeSetting(home, "wake.enabled", options.wake);
  });
  const skipped = options.harness?.every((name) => name !== "all")
    ? []
    : HARNESSES.filter((name) => !targets.some(({ harness }) => harness === name));
  const waking = options.wake ?? loadSettings(home).settings["wake.enabled"];
  show(
    command,
    { dry_run: Boolean(options.dryRun), harnesses: harnesses.map(reported), skipped, waking },
    renderInstalled,
  );
}

export async function uninstall(options: SetupOptions, command: Command): Promise<void> {
  const harnesses = await change(await targetsOf(options, () => true), "remove", options, command);
  show(command, { dry_run: Boolean(options.dryRun), harnesses: harnesses.map(reported) }, renderUninstalled);
}

export async function statusLine(options: SetupOptions & { install?: boolean }, command: Command): Promise<void> {
  const intent = options.install ? "add" : "remove";
  const planned = setUpStatusLine(intent, homePath(), "plan");
  const isAgreed = await agree(renderChanges(harmlessResult(planned)), planned.length > 0, options, command);
  const changed = isAgreed ? setUpStatusLine(intent, homePath(), "write").map(({ path }) => path) : [];
  show(command, { changed }, () =>
    changed.length > 0 ? "Claude Code's status line is changed." : "Nothing was changed.",
  );
}
