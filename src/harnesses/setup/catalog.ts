import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { HarnessName } from "../../events/catalog.js";
import { setup as claudeCode } from "../claude-code/setup.js";
import { setup as codex } from "../codex/setup.js";
import { setup as copilot } from "../copilot/setup.js";
import { setup as cursor } from "../cursor/setup.js";
import { setup as gemini } from "../gemini/setup.js";
import { setup as opencode } from "../opencode/setup.js";
import { setup as pi } from "../pi/setup.js";
import type { ManagedFile, Setup, Target } from "./setup.js";

export const SETUPS: Record<HarnessName, Setup> = {
  "claude-code": claudeCode,
  codex,
  opencode,
  copilot,
  pi,
  gemini,
  cursor,
};

export function isOnPath(command: string): boolean {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, command)));
}

export function isPresent(harness: HarnessName): boolean {
  return existsSync(SETUPS[harness].folder()) || isOnPath(SETUPS[harness].command);
}

export function filesOf(target: Target, home: string): ManagedFile[] {
  return SETUPS[target.harness].files(target, home);
}
