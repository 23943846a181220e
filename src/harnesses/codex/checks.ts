import { join } from "node:path";
import { sha256 } from "../../events/hash.js";
import { type Finding, fault, note } from "../../findings.js";
import { isOnPath } from "../../machine/programs.js";
import { type HookGroup, ourHooks } from "../setup/hook-groups.js";
import { JsonFile } from "../setup/json-file.js";
import { readConfig } from "../setup/plan.js";
import type { Target } from "../setup/setup.js";
import { TomlFile } from "../setup/toml-file.js";
import { codexFolder } from "./paths.js";

export const SANDBOX = ["sandbox_workspace_write"];

function configOf(target?: Target): TomlFile {
  const path = join(codexFolder(target), "config.toml");
  return new TomlFile(readConfig(path), path);
}

/** The events whose Postbook hook the user has not trusted as it stands. Codex skips those without a word. */
function untrustedHooks(target: Target): string[] {
  const path = join(codexFolder(target), "hooks.json");
  const [file, config] = [new JsonFile(readConfig(path), path), configOf()];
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
      return (
        config.get(["hooks", "state", `${path}:${event_name}:${g}:${h}`, "trusted_hash"]) !==
        `sha256:${sha256(definition)}`
      );
    }),
  );
}

function sandboxMayWrite(target: Target, home: string): boolean {
  return [configOf(), configOf(target)].some(
    (config) =>
      config.get(["sandbox_mode"]) === "danger-full-access" ||
      writableRoots(config).some((root) => `${home}/`.startsWith(join(root, "/"))),
  );
}

export function checkCodex(target: Target, home: string, install: string): Finding[] {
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
        `${install} --writable-root`,
      ),
  ].filter((finding) => finding !== false);
}

export function writableRoots(file: TomlFile): string[] {
  return file.get<string[]>([...SANDBOX, "writable_roots"]) ?? [];
}
