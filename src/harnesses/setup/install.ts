import { resolve } from "node:path";
import { type Failure, PostbookError } from "../../errors.js";
import { HARNESSES, type HarnessName } from "../../events/catalog.js";
import { VERSION } from "../../version.js";
import { filesOf, SETUPS } from "../catalog.js";
import { isSameTarget, readManifest } from "./manifest.js";
import { applyChanges, type FileChange, type Intent, planChanges, readConfig } from "./plan.js";
import type { ManagedFile, Target } from "./setup.js";
import { updateManifest } from "./update-manifest.js";

/** What a run does, or would do, to one harness. One that fails is left alone and does not stop the others. */
export interface Outcome {
  harness: HarnessName;
  title: string;
  project: string | null;
  changes: FileChange[];
  next_steps: string[];
  error?: Failure["error"];
}

export type SetupState = "absent" | "outdated" | "current";

/** Pins the user's set-up to the folder that the environment names now. */
function inProfile(target: Target): Target {
  const { profileVariable } = SETUPS[target.harness];
  if (target.project || !profileVariable) return target;
  const folder = process.env[profileVariable];
  return { ...target, profile: folder ? resolve(folder) : "" };
}

/** Every place where Postbook may have been set up, also by a release that recorded no profile. */
export function everyTarget(home: string): Target[] {
  const usual = HARNESSES.flatMap((harness) => [
    inProfile({ harness }),
    ...(SETUPS[harness].profileVariable ? [{ harness, profile: "" }] : []),
  ]);
  const recorded = readManifest(home).targets.filter(({ project, profile }) => project || profile);
  return [...recorded, ...usual].filter(
    (target, index, all) => all.findIndex((other) => isSameTarget(other, target)) === index,
  );
}

/** An option that is left out stays as the last installation had it. */
export function withEarlierOptions(asked: Target, home: string): Target {
  const target = inProfile(asked);
  const earlier = readManifest(home).targets.find((other) => isSameTarget(other, target));
  return {
    ...target,
    tools: target.tools ?? earlier?.tools,
    writableRoot: target.writableRoot ?? earlier?.writableRoot,
  };
}

export function stateOf(target: Target, home: string): SetupState {
  const files = filesOf(target, home);
  if (files.every((file) => file.remove(readConfig(file.path)) === readConfig(file.path))) return "absent";
  return planChanges(files, "add", home).length > 0 ? "outdated" : "current";
}

/** Two harnesses can read one project file, which then stays until the last of them goes. */
function filesToRemove(target: Target, home: string): ManagedFile[] {
  const others = readManifest(home).targets.filter((other) => !isSameTarget(other, target));
  const shared = others.flatMap((other) => filesOf(other, home)).map(({ path }) => path);
  return filesOf(target, home).filter(({ path }) => !shared.includes(path));
}

function hasPlugin(target: Target, home: string): boolean {
  return filesOf(target, home).some(({ path }) => /\.m?js$/.test(path));
}

/** It plans afresh before it writes, since a running harness may have changed its file while the user read. */
export function setUp(target: Target, intent: Intent, home: string, mode: "plan" | "write"): Outcome {
  const { title, nextSteps } = SETUPS[target.harness];
  const outcome = { harness: target.harness, title, project: target.project ?? null, changes: [], next_steps: [] };
  try {
    const planned = planChanges(intent === "add" ? filesOf(target, home) : filesToRemove(target, home), intent, home);
    const changes = mode === "write" ? applyChanges(planned, intent, home) : planned;
    const isRecorded = readManifest(home).targets.some((other) => isSameTarget(other, target));
    if (mode === "write" && (intent === "add" || isRecorded)) {
      updateManifest(home, (manifest) => {
        manifest.targets = [
          ...manifest.targets.filter((other) => !isSameTarget(other, target)),
          ...(intent === "add" ? [{ ...target, plugin: hasPlugin(target, home) ? VERSION : undefined }] : []),
        ];
      });
    }
    return { ...outcome, changes, next_steps: (intent === "add" && nextSteps?.(target, home)) || [] };
  } catch (error) {
    return { ...outcome, ...PostbookError.from(error).toJSON() };
  }
}

/** What each file would hold if it held nothing else. */
export function snippetsOf(target: Target, home: string): { path: string; text: string }[] {
  const texts = new Map<string, string>();
  for (const file of filesOf(target, home)) texts.set(file.path, file.add(texts.get(file.path) ?? ""));
  return [...texts].map(([path, text]) => ({ path, text }));
}
