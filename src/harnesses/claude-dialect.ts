// Claude Code's hooks, which other harnesses have taken over.
import type { TurnError } from "../store/activity.js";
import { type HookAnswer, withSystemMessage } from "./harness.js";
import { turnError } from "./turn-error.js";

/** Codex fails a hook for one key too many. */
export function replyInClaudeDialect(hookEventName: string, answer: HookAnswer): object | undefined {
  const { context, deny, continue_with } = answer;
  if (continue_with) return withSystemMessage({ decision: "block", reason: continue_with }, answer);
  if (deny)
    return { hookSpecificOutput: { hookEventName, permissionDecision: "deny", permissionDecisionReason: deny } };
  return withSystemMessage(
    context ? { hookSpecificOutput: { hookEventName, additionalContext: context } } : undefined,
    answer,
  );
}

/** `unknown` covers a lost connection as well as a request that is refused. */
export function errorOf(kind: string | undefined, message: string | undefined): TurnError {
  const isPassing = /^(rate_limit|server_error|overloaded|max_output_tokens)$/.test(kind ?? "");
  return turnError(message ?? kind, kind === undefined || kind === "unknown" ? undefined : isPassing);
}
