// The only file that lists the harnesses. Each list is apart, so that a bundle keeps only those it uses.

import { existsSync } from "node:fs";
import { PostbookError, quoted } from "../errors.js";
import { type EngineName, HARNESSES, type HarnessName } from "../events/catalog.js";
import { isOnPath } from "../machine/programs.js";
import { engine as claudeCodeEngine } from "./claude-code/engine.js";
import { claudeCode } from "./claude-code/index.js";
import { setup as claudeCodeSetup } from "./claude-code/setup.js";
import { waking as claudeCodeWaking } from "./claude-code/waking.js";
import { engine as codexEngine } from "./codex/engine.js";
import { codex } from "./codex/index.js";
import { setup as codexSetup } from "./codex/setup.js";
import { waking as codexWaking } from "./codex/waking.js";
import { engine as copilotEngine } from "./copilot/engine.js";
import { copilot } from "./copilot/index.js";
import { setup as copilotSetup } from "./copilot/setup.js";
import { cursor } from "./cursor/index.js";
import { setup as cursorSetup } from "./cursor/setup.js";
import { engine as geminiEngine } from "./gemini/engine.js";
import { gemini } from "./gemini/index.js";
import { setup as geminiSetup } from "./gemini/setup.js";
import { waking as geminiWaking } from "./gemini/waking.js";
import type { Harness } from "./harness.js";
import type { Engine } from "./launch/engine.js";
import { engine as opencodeEngine } from "./opencode/engine.js";
import { opencode } from "./opencode/index.js";
import { setup as opencodeSetup } from "./opencode/setup.js";
import { engine as piEngine } from "./pi/engine.js";
import { pi } from "./pi/index.js";
import { setup as piSetup } from "./pi/setup.js";
import { engine as reasonixEngine } from "./reasonix/engine.js";
import type { ManagedFile, Setup, Target } from "./setup/setup.js";
import type { Waking } from "./waking.js";
import { engine as zuluEngine } from "./zulu/engine.js";

/** Codex is first, and so wins a tie: its sandbox hides the ancestors that would show it to be the nearest. */
export const KNOWN_HARNESSES: Harness[] = [codex, claudeCode, opencode, copilot, pi, gemini, cursor];

export const SETUPS: Record<HarnessName, Setup> = {
  "claude-code": claudeCodeSetup,
  codex: codexSetup,
  opencode: opencodeSetup,
  copilot: copilotSetup,
  pi: piSetup,
  gemini: geminiSetup,
  cursor: cursorSetup,
};

export const ENGINE_CATALOG: Record<EngineName, Engine> = {
  "claude-code": claudeCodeEngine,
  codex: codexEngine,
  opencode: opencodeEngine,
  copilot: copilotEngine,
  pi: piEngine,
  gemini: geminiEngine,
  reasonix: reasonixEngine,
  zulu: zuluEngine,
};

const WAKING: Partial<Record<HarnessName, Waking>> = {
  "claude-code": claudeCodeWaking,
  codex: codexWaking,
  gemini: geminiWaking,
};

export function wakingOf(harness: string | undefined): Waking {
  return WAKING[harness as HarnessName] ?? {};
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
