import { existsSync } from "node:fs";
import { PostbookError, quoted } from "../errors.js";
import { type EngineName, HARNESSES, type HarnessName } from "../events/catalog.js";
import { isOnPath } from "../machine/programs.js";
import { ENGINE_OF, HARNESS_OF, SETUP_OF, WAKING_OF } from "./folders.js";
import type { Harness } from "./harness.js";
import type { Engine } from "./launch/engine.js";
import type { ManagedFile, Setup, Target } from "./setup/setup.js";
import type { Waking } from "./waking.js";

export const KNOWN_HARNESSES = /* @__PURE__ */ HARNESSES.map((name) => HARNESS_OF[name] as Harness);
export const SETUPS = SETUP_OF as Record<HarnessName, Setup>;
export const ENGINE_CATALOG = ENGINE_OF as Record<EngineName, Engine>;

export function wakingOf(harness: string | undefined): Waking {
  return WAKING_OF[harness ?? ""] ?? {};
}

export function requireHarness(raw: string): Harness {
  const harness = KNOWN_HARNESSES.find(({ name }) => name === raw.trim().toLowerCase());
  if (harness) return harness;
  throw new PostbookError(
    "invalid_input",
    `There is no harness named ${quoted(raw)}.`,
    `Choose from: ${HARNESSES.join(", ")}.`,
  );
}

export function isPresent(harness: HarnessName): boolean {
  return existsSync(SETUPS[harness].folder()) || isOnPath(SETUPS[harness].command);
}

export function filesOf(target: Target, home: string): ManagedFile[] {
  return SETUPS[target.harness].files(target, home);
}
