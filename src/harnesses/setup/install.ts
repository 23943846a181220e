import { resolve } from "node:path";
import { type Failure, PostbookError } from "../../errors.js";
import { HARNESSES, type HarnessName } from "../../events/catalog.js";
import { VERSION } from "../../version.js";
import { filesOf, SETUPS } from "../catalog.js";
import { isSameTarget, readManifest } from "./manifest.js";
import { applyChanges, type FileChange, type Intent, planChanges, readConfig } from "./plan.js";
import type { Target } from "./setup.js";
import { refuseContestedFile, unsharedFiles, withToolsOf } from "./shared-files.js";
import { checkStrictJson } from "./strict-json.js";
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
  const earlier = recordOf(target, home);
  return {
    ...target,
    tools: target.tools ?? earlier?.tools,
    writableRoot: target.writableRoot ?? earlier?.writableRoot,
  };
}

function recordOf(target: Target, home: string): Target | undefined {
  return readManifest(home).targets.find((other) => isSameTarget(other, target));
}

/** They can be told from Postbook's only before it is set up, so they are recorded then. */
function withUsersItems(target: Target, home: string): Target {
  const record = recordOf(target, home);
  if (record) return { ...target, usersItems: record.usersItems };
  return { ...target, usersItems: target.usersItems ?? SETUPS[target.harness].usersItems?.(target, home) };
}

export function stateOf(asked: Target, home: string): SetupState {
  const target = withUsersItems(asked, home);
  const own = recordOf(target, home) ? filesOf(target, home) : unsharedFiles(target, home);
  if (own.every((file) => file.remove(readConfig(file.path)) === readConfig(file.path))) return "absent";
  return planChanges(filesOf(target, home), "add", home).length > 0 ? "outdated" : "current";
}

function hasPlugin(target: Target, home: string): boolean {
  return filesOf(target, home).some(({ path }) => /\.m?js$/.test(path));
}

function nextStepsOf(target: Target, home: string): string[] {
  const { title, nextSteps } = SETUPS[target.harness];
  const unreadable = checkStrictJson(title, filesOf(target, home));
  return [...unreadable.map(({ detail, remedy }) => `${detail} ${remedy}`), ...(nextSteps?.(target, home) ?? [])];
}

/** It plans afresh before it writes, since a running harness may have changed its file while the user read. */
export function setUp(
  asked: Target,
  intent: Intent,
  home: string,
  mode: "plan" | "write",
  alongside: Target[] = [],
): Outcome {
  const { title } = SETUPS[asked.harness];
  const outcome = { harness: asked.harness, title, project: asked.project ?? null, changes: [], next_steps: [] };
  try {
    const target = withUsersItems(asked, home);
    if (intent === "add") refuseContestedFile(target, home);
    const files = intent === "add" ? filesOf(target, home) : unsharedFiles(target, home, alongside);
    const planned = planChanges(files, intent, home);
    const changes = mode === "write" ? applyChanges(planned, intent, home) : planned;
    if (mode === "write" && (intent === "add" || recordOf(target, home))) {
      updateManifest(home, (manifest) => {
        if (intent === "add") manifest.home = home;
        const others = manifest.targets.filter((other) => !isSameTarget(other, target));
        const record = { ...target, plugin: hasPlugin(target, home) ? VERSION : undefined };
        manifest.targets =
          intent === "add" ? [...others.map((other) => withToolsOf(target, other, home)), record] : others;
      });
    }
    return { ...outcome, changes, next_steps: intent === "add" ? nextStepsOf(target, home) : [] };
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
