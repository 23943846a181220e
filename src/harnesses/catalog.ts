import { PostbookError, quoted } from "../errors.js";
import { HARNESSES } from "../events/catalog.js";
import { claudeCode } from "./claude-code/index.js";
import { codex } from "./codex/index.js";
import { copilot } from "./copilot/index.js";
import { cursor } from "./cursor/index.js";
import { gemini } from "./gemini/index.js";
import type { Harness } from "./harness.js";
import { opencode } from "./opencode/index.js";
import { pi } from "./pi/index.js";

/** Codex is first, and so wins a tie: its sandbox hides the ancestors that would show it to be the nearest. */
export const KNOWN_HARNESSES: Harness[] = [codex, claudeCode, opencode, copilot, pi, gemini, cursor];

export function requireHarness(raw: string): Harness {
  const harness = KNOWN_HARNESSES.find(({ name }) => name === raw.trim().toLowerCase());
  if (harness) return harness;
  throw new PostbookError(
    "invalid_input",
    `There is no harness named ${quoted(raw)}.`,
    `Choose from: ${HARNESSES.join(", ")}.`,
  );
}
