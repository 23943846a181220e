import { observeClaudeCode } from "../harnesses/claude-code/observe.js";
import { observeCodex } from "../harnesses/codex/observe.js";
import { observeGemini } from "../harnesses/gemini/observe.js";
import type { Belief, Observation } from "../harnesses/harness.js";

/** What each harness's own files show of a turn, where its hooks leave something out. A plugin sees that itself. */
export const OBSERVERS: Record<string, (belief: Belief) => Observation | undefined> = {
  "claude-code": observeClaudeCode,
  codex: observeCodex,
  gemini: observeGemini,
};
