import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { HARNESSES } from "../events/catalog.js";
import { sandboxMayWrite, untrustedHooks } from "../harnesses/codex/checks.js";
import { guardedRepositories, unguardedHooks } from "../harnesses/guard/install.js";
import { isOnPath, isPresent, SETUPS } from "../harnesses/setup/catalog.js";
import { stateOf, withEarlierOptions } from "../harnesses/setup/install.js";
import { launcherPath } from "../harnesses/setup/launcher.js";
import { readManifest } from "../harnesses/setup/manifest.js";
import type { Target } from "../harnesses/setup/setup.js";
import { shellWord } from "../harnesses/setup/shell.js";
import { VERSION } from "../version.js";
import { checking, type Finding, fault, note, ok } from "./finding.js";

function installCommand({ harness, project }: Target): string {
  return project
    ? `cd ${shellWord(project)} && postbook install --harness ${harness} --scope project`
    : `postbook install --harness ${harness}`;
}

function checkLauncher(home: string): Finding {
  const { stdout, stderr, error } = spawnSync(launcherPath(home), ["--version"], { encoding: "utf8", timeout: 10_000 });
  if (stdout?.trim() === VERSION) return ok("Launcher", launcherPath(home));
  const cause = stdout?.trim()
    ? `runs version ${stdout.trim()}, and this is ${VERSION}`
    : `does not run: ${stderr?.trim() || error?.message}`;
  return fault("Launcher", `The script that harnesses call ${cause}.`, "postbook install");
}

function checkCodex(target: Target, home: string): Finding[] {
  const untrusted = untrustedHooks(target);
  return [
    untrusted.length > 0 &&
      fault(
        "Codex",
        `It skips these hooks until you trust them: ${untrusted.join(", ")}.`,
        'Start codex, and accept them when it says "Hooks need review".',
      ),
    !isOnPath("codex") &&
      fault(
        "Codex",
        "Waking needs the codex command, which is not on the path.",
        "Put it on the path that you start Codex with.",
      ),
    !sandboxMayWrite(target, home) &&
      note(
        "Codex",
        "In its sandbox the tools work, and the postbook command cannot write.",
        `${installCommand(target)} --writable-root`,
      ),
  ].filter((finding) => finding !== false);
}

function checkTarget(target: Target, isRecorded: boolean, home: string): Finding[] {
  const { title } = SETUPS[target.harness];
  const state = stateOf(target, home);
  const where = target.project ? ` in ${target.project}` : "";
  if (state === "absent")
    return [(isRecorded ? fault : note)(title, `It is not set up${where}.`, installCommand(target))];
  return [
    state === "current"
      ? ok(title, `Set up${where}`)
      : fault(title, `Its set-up${where} is incomplete or needs a refresh.`, installCommand(target)),
    ...(target.harness === "codex" ? checkCodex(target, home) : []),
  ];
}

export async function checkHarnesses(home: string): Promise<Finding[]> {
  const recorded = readManifest(home).targets;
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
        `The pre-commit hook in ${folder} does not call it.`,
        `cd ${shellWord(dirname(common))} && postbook guard install`,
      ),
    );
  return (await Promise.all(guardedRepositories(home).map(check))).flat();
}
