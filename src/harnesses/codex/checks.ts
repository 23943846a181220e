import { join } from "node:path";
import { sha256 } from "../../events/hash.js";
import { type Finding, fault, note } from "../../findings.js";
import { isSamePath, isWithin, resolveTyped, throughLinks } from "../../machine/paths.js";
import { isOnPath } from "../../machine/programs.js";
import { type HookGroup, ourHooks } from "../setup/hook-groups.js";
import { JsonFile } from "../setup/json-file.js";
import { readConfig } from "../setup/plan.js";
import type { Target, Whereabouts } from "../setup/setup.js";
import { TomlFile } from "../setup/toml-file.js";
import { codexFolder, configPath } from "./paths.js";

export const SANDBOX = ["sandbox_workspace_write"];

export function configOf(target: Whereabouts): TomlFile {
  const path = configPath(target);
  return new TomlFile(readConfig(path), path);
}

interface HookState {
  trusted_hash?: string;
  enabled?: boolean;
}

/** What the user's file notes under a key that begins with a path, however that path is spelt. */
function notedFor<Note>(table: string[], path: string, suffix: string, { profile }: Target): Note[] {
  return Object.entries(configOf({ profile }).get<Record<string, Note>>(table) ?? {})
    .filter(([key]) => key.endsWith(suffix) && isSamePath(key.slice(0, key.length - suffix.length), path))
    .map(([, note]) => note);
}

/** The events whose Postbook hook the user has not trusted as it stands, or has switched off. Codex skips those without a word. */
function skippedHooks(target: Target): string[] {
  const path = join(codexFolder(target), "hooks.json");
  const file = new JsonFile(readConfig(path), path);
  return Object.keys(file.get<object>(["hooks"]) ?? {}).filter((event) =>
    ourHooks(file, event).some(([g, h]) => {
      const { matcher, hooks } = file.get(["hooks", event, g]) as HookGroup;
      const event_name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
      const { command, timeout = /^(SessionEnd|Interrupt)$/.test(event) ? 1 : 600 } = hooks[
        h
      ] as HookGroup["hooks"][number];
      // Codex hashes compact JSON with sorted keys.
      const definition = JSON.stringify({
        event_name,
        hooks: [{ async: false, command, timeout, type: "command" }],
        matcher,
      });
      return !notedFor<HookState>(["hooks", "state"], path, `:${event_name}:${g}:${h}`, target).some(
        ({ trusted_hash, enabled }) => enabled !== false && trusted_hash === `sha256:${sha256(definition)}`,
      );
    }),
  );
}

function sandboxMayWrite(target: Target, home: string): boolean {
  return [configOf({ profile: target.profile }), configOf(target)].some(
    (config) =>
      config.get(["sandbox_mode"]) === "danger-full-access" ||
      writableRoots(config).some((root) => isWithin(throughLinks(home), throughLinks(resolveTyped("/", root)))),
  );
}

export function checkCodex(target: Target, home: string, install: string): Finding[] {
  const [skipped, { project }] = [skippedHooks(target), target];
  const isTrusted = (folder: string): boolean =>
    notedFor<{ trust_level?: string }>(["projects"], folder, "", target).some((note) => note.trust_level === "trusted");
  return [
    project !== undefined &&
      !isTrusted(project) &&
      fault(
        "Codex",
        `It reads nothing in ${codexFolder(target)} until you trust that project.`,
        `Start codex in ${project}, and say that you trust it.`,
      ),
    skipped.length > 0 &&
      fault(
        "Codex",
        `It skips these hooks of ${join(codexFolder(target), "hooks.json")} until you trust them: ${skipped.join(", ")}.`,
        'Start codex, and accept them when it says "Hooks need review". /hooks turns one on again.',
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
        `${install} --writable-root`,
      ),
  ].filter((finding) => finding !== false);
}

export function writableRoots(file: TomlFile): string[] {
  return file.get<string[]>([...SANDBOX, "writable_roots"]) ?? [];
}
