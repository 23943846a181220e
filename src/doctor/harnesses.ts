import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { HARNESSES } from "../events/catalog.js";
import { checking, type Finding, fault, note, ok } from "../findings.js";
import { filesOf, isPresent, SETUPS } from "../harnesses/catalog.js";
import { guardFaults, lostHooks } from "../harnesses/guard/faults.js";
import { guardedRepositories } from "../harnesses/guard/install.js";
import { setUp, stateOf, withEarlierOptions } from "../harnesses/setup/install.js";
import { launcherPath } from "../harnesses/setup/launcher.js";
import { readManifest } from "../harnesses/setup/manifest.js";
import { planChanges } from "../harnesses/setup/plan.js";
import type { Target } from "../harnesses/setup/setup.js";
import { refuseContestedFile } from "../harnesses/setup/shared-files.js";
import { shellWord } from "../harnesses/setup/shell.js";
import { checkStrictJson } from "../harnesses/setup/strict-json.js";
import { valueAt } from "../harnesses/setup/switches.js";
import { isSwitchedOff } from "../machine/opt-out.js";
import { isSamePath } from "../machine/paths.js";
import { VERSION } from "../version.js";
import { describeEntries, entryName } from "./entries.js";

const FIX = "postbook doctor --fix";

function installCommand({ harness, project, profile }: Target): string {
  const install = `postbook install --harness ${harness}`;
  if (project) return `cd ${shellWord(project)} && ${install} --scope project`;
  const { profileVariable = "" } = SETUPS[harness];
  const isOther = profile !== undefined && !isSamePath(profile, process.env[profileVariable] ?? "");
  return isOther ? `${profileVariable}=${profile && shellWord(profile)} ${install}` : install;
}

export function checkLauncher(home: string): Finding {
  const { stdout, stderr, error } = spawnSync(launcherPath(home), ["--version"], { encoding: "utf8", timeout: 10_000 });
  if (stdout?.trim() === VERSION) return ok("Launcher", launcherPath(home));
  const cause = stdout?.trim()
    ? `runs version ${stdout.trim()}, and this is ${VERSION}`
    : `does not run: ${stderr?.trim() || error?.message}`;
  return fault("Launcher", `${launcherPath(home)}, which harnesses call, ${cause}.`, FIX);
}

/** The settings of the project that `doctor` is run in count too. */
function checkSwitches(target: Target): Finding[] {
  const { title, switches } = SETUPS[target.harness];
  return (switches?.(target, target.project ?? process.cwd()) ?? [])
    .filter((each) => each.isOff(valueAt(each)))
    .map(({ path, key, stops, remedy = "Change that setting, and restart your sessions." }) =>
      fault(title, `In ${path}, ${entryName(key)} switches Postbook's ${stops} off.`, remedy),
    );
}

function checkTarget(target: Target, isRecorded: boolean, home: string): Finding[] {
  const { title, check } = SETUPS[target.harness];
  const folder = target.project ?? target.profile;
  const where = folder ? ` in ${folder}` : "";
  if (!isRecorded && stateOf(target, home) === "absent")
    return [note(title, `It is not set up${where}.`, installCommand(target))];
  refuseContestedFile(target, home);
  const files = filesOf(target, home);
  const faults = [
    ...planChanges(files, "add", home).map((change) => fault(title, describeEntries(change), FIX)),
    ...checkStrictJson(title, files),
    ...checkSwitches(target),
  ];
  return [
    ...(faults.length > 0 ? faults : [ok(title, `Set up${where}`)]),
    ...(check?.(target, home, installCommand(target)) ?? []),
  ];
}

/** A project or a profile that has been deleted needs no set-up. */
function recordedTargets(home: string): Target[] {
  return readManifest(home).targets.filter(({ project, profile }) => existsSync(project || profile || "/"));
}

function otherTargets(recorded: Target[], home: string): Target[] {
  return HARNESSES.filter(
    (harness) => isPresent(harness) && !recorded.some((target) => target.harness === harness),
  ).map((harness) => withEarlierOptions({ harness }, home));
}

/** The set-ups that the user has asked for, through `install` or by hand. */
export function targetsToMend(home: string): Target[] {
  const recorded = recordedTargets(home);
  const isBegun = (target: Target): boolean => setUp(target, "remove", home, "plan").changes.length > 0;
  return [...recorded, ...otherTargets(recorded, home).filter(isBegun)];
}

export async function checkHarnesses(home: string): Promise<Finding[]> {
  const recorded = recordedTargets(home);
  const targets = [...recorded, ...otherTargets(recorded, home)];
  const findings = await Promise.all(
    targets.map((target) =>
      checking(SETUPS[target.harness].title, () => checkTarget(target, recorded.includes(target), home)),
    ),
  );
  const remedy = "To switch it on, unset POSTBOOK_DISABLE and delete any .postbook-disable here or above.";
  return [
    ...(recorded.length + guardedRepositories(home).length > 0 ? [checkLauncher(home)] : []),
    ...findings.flat(),
    ...(isSwitchedOff(process.cwd()) ? [note("Hooks", "Postbook is switched off in this folder.", remedy)] : []),
  ];
}

async function checkGuard(repository: string): Promise<Finding[]> {
  const bringBack = "Put it back, or run `postbook guard uninstall` there and restore the hook.";
  return [
    ...(await guardFaults(repository)).map(({ path, problem }) => fault("Guard", `${path} ${problem}.`, FIX)),
    ...(await lostHooks(repository)).map((path) =>
      fault("Guard", `${path} is missing, so your own pre-commit hook does not run.`, bringBack),
    ),
  ];
}

export async function checkGuards(home: string): Promise<Finding[]> {
  return (await Promise.all(guardedRepositories(home).map(checkGuard))).flat();
}
