import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { HARNESSES } from "../events/catalog.js";
import { checking, type Finding, fault, note, ok } from "../findings.js";
import { filesOf, isPresent, SETUPS } from "../harnesses/catalog.js";
import { guardedRepositories, unguardedHooks } from "../harnesses/guard/install.js";
import { stateOf, withEarlierOptions } from "../harnesses/setup/install.js";
import { launcherPath } from "../harnesses/setup/launcher.js";
import { readManifest } from "../harnesses/setup/manifest.js";
import { readConfig } from "../harnesses/setup/plan.js";
import type { Target } from "../harnesses/setup/setup.js";
import { shellWord } from "../harnesses/setup/shell.js";
import { VERSION } from "../version.js";

function installCommand({ harness, project, profile }: Target): string {
  const install = `postbook install --harness ${harness}`;
  if (project) return `cd ${shellWord(project)} && ${install} --scope project`;
  const { profileVariable = "" } = SETUPS[harness];
  const isOther = profile !== undefined && profile !== (process.env[profileVariable] ?? "");
  return isOther ? `${profileVariable}=${profile && shellWord(profile)} ${install}` : install;
}

function checkLauncher(home: string): Finding {
  const { stdout, stderr, error } = spawnSync(launcherPath(home), ["--version"], { encoding: "utf8", timeout: 10_000 });
  if (stdout?.trim() === VERSION) return ok("Launcher", launcherPath(home));
  const cause = stdout?.trim()
    ? `runs version ${stdout.trim()}, and this is ${VERSION}`
    : `does not run: ${stderr?.trim() || error?.message}`;
  return fault("Launcher", `The script that harnesses call ${cause}.`, "postbook install");
}

function checkTarget(target: Target, isRecorded: boolean, home: string): Finding[] {
  const { title, check } = SETUPS[target.harness];
  const state = stateOf(target, home);
  const folder = target.project ?? target.profile;
  const where = folder ? ` in ${folder}` : "";
  if (state === "absent")
    return [(isRecorded ? fault : note)(title, `It is not set up${where}.`, installCommand(target))];
  const lacking = filesOf(target, home).flatMap((file) => file.lacking?.(readConfig(file.path)) ?? []);
  const detail = lacking.length > 0 ? ` It lacks these hooks: ${lacking.join(", ")}.` : "";
  return [
    state === "current"
      ? ok(title, `Set up${where}`)
      : fault(title, `Its set-up${where} is incomplete or needs a refresh.${detail}`, installCommand(target)),
    ...(check?.(target, home, installCommand(target)) ?? []),
  ];
}

export async function checkHarnesses(home: string): Promise<Finding[]> {
  // A profile that has been deleted needs no set-up.
  const recorded = readManifest(home).targets.filter(({ profile }) => !profile || existsSync(profile));
  const unrecorded = HARNESSES.filter(
    (harness) => isPresent(harness) && !recorded.some((target) => target.harness === harness),
  );
  const targets = [...recorded, ...unrecorded.map((harness) => withEarlierOptions({ harness }, home))];
  const findings = await Promise.all(
    targets.map((target) =>
      checking(SETUPS[target.harness].title, () => checkTarget(target, recorded.includes(target), home)),
    ),
  );
  return [...(recorded.length > 0 ? [checkLauncher(home)] : []), ...findings.flat()];
}

export async function checkGuards(home: string): Promise<Finding[]> {
  const check = async (common: string): Promise<Finding[]> =>
    (await unguardedHooks(common)).map((folder) =>
      fault(
        "Guard",
        `The pre-commit hook in ${folder} does not call it, or needs a refresh.`,
        `cd ${shellWord(dirname(common))} && postbook guard install`,
      ),
    );
  return (await Promise.all(guardedRepositories(home).map(check))).flat();
}
