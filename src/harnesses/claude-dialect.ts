// Claude Code's hooks, which other harnesses have taken over.
import type { TurnError } from "../store/activity.js";
import { type HookAnswer, type HookEvent, type Meaning, type Payload, withSystemMessage } from "./harness.js";
import { turnError } from "./turn-error.js";

export function eventInClaudeDialect(payload: Payload, meaning: Meaning, known: HookEvent["known"]): HookEvent {
  return {
    ...meaning,
    id: payload.session_id,
    cwd: payload.cwd,
    transcript: payload.transcript_path,
    isSubagent: Boolean(payload.agent_id),
    known,
    reply: (answer) => replyInClaudeDialect(payload.hook_event_name, answer),
  };
}

/** Codex fails a hook for one key too many. */
function replyInClaudeDialect(hookEventName: string, answer: HookAnswer): object | undefined {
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
