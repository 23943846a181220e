import { sleep } from "../../machine/clock.js";
import type { ToolCall } from "../../operations/changes/tool-call.js";
import { APPROVED_TOOLS } from "../approved-tools.js";
import { hasPromptFlag } from "../command-line.js";
import { excerptOf, type Harness, type HookAnswer, keyedById, type Meaning, type Payload } from "../harness.js";
import { readPluginHook } from "../plugin-dialect.js";
import { editing, finishing, parsedArguments, patching, reading, running, writing } from "../tool-calls.js";
import { lastEntry } from "../transcript.js";
import { turnError } from "../turn-error.js";
import { CLEAR_MILLISECONDS } from "./clear.js";

function callOf({ toolName, toolArgs }: Payload): ToolCall | undefined {
  const input = parsedArguments(toolArgs);
  if (toolName === "apply_patch") return patching(input?.input ?? input ?? toolArgs);
  if (toolName === "bash") return running(input?.command);
  if (toolName === "view") return reading(input?.path);
  if (toolName === "create") return writing(input?.path, input);
  return toolName === "edit" ? editing(input?.path, input) : undefined;
}

const FLUSH_LOOKS = 20;
const FLUSH_MILLISECONDS = 50;

/** Its transcript lags, so that is read only once it has come as far as this hook. */
async function lastAnswer({ transcriptPath, timestamp }: Payload): Promise<unknown> {
  for (let look = 0; look < FLUSH_LOOKS && transcriptPath; look++) {
    if (lastEntry(transcriptPath, ({ type, data }) => type === "hook.start" && data?.input?.timestamp >= timestamp))
      return lastEntry(transcriptPath, ({ type }) => type === "assistant.message")?.data?.content;
    await sleep(FLUSH_MILLISECONDS);
  }
  return undefined;
}

function meaningOf(event: string | undefined, payload: Payload): Meaning | undefined {
  switch (event) {
    // It fires with the first prompt, and not at launch.
    case "sessionStart":
      return { moment: "start", state: "busy" };
    case "userPromptSubmitted":
      return { moment: "boundary", state: "busy" };
    case "postToolUse":
      return { moment: "boundary", state: "busy", finished: finishing(callOf(payload)) };
    case "postToolUseFailure":
      return { moment: "aside", state: "busy", finished: finishing(callOf(payload)) };
    case "preToolUse":
      return { moment: "aside", state: "busy", starting: callOf(payload) };
    case "notification":
      return payload.notification_type === "permission_prompt"
        ? { moment: "aside", state: "asking", asked: excerptOf(payload.message) }
        : undefined;
    case "agentStop":
      return { moment: "turn_end", state: "idle", findLastWords: () => lastAnswer(payload) };
    // It fires at each failed request, and nothing follows the last.
    case "errorOccurred":
      return payload.errorContext === "model_call"
        ? { moment: "aside", state: "failed", error: turnError(payload.error?.message) }
        : undefined;
    case "preCompact":
      return { moment: "start", isMute: true };
    case "sessionEnd":
      return { moment: "end" };
    default:
      return undefined;
  }
}

function reply({ context, deny, continue_with }: HookAnswer): object | undefined {
  if (continue_with) return { decision: "block", reason: continue_with };
  if (deny) return { permissionDecision: "deny", permissionDecisionReason: deny };
  return context ? { additionalContext: context } : undefined;
}

export const harness: Harness = {
  name: "copilot",
  client: /^copilot/,
  markers: ["COPILOT_AGENT_SESSION_ID"],
  joinsAfterMilliseconds: CLEAR_MILLISECONDS,
  inputBox: /─\n❯(.*)\n─/,

  describe(sighting) {
    return {
      ...keyedById(this.name, { ...sighting, id: sighting.id ?? process.env.COPILOT_AGENT_SESSION_ID }),
      isHeadless: hasPromptFlag(sighting.process),
    };
  },

  // Its payloads do not name their event, so the hook's command does. Without one, it is the extension.
  readHook(payload, event) {
    if (event === undefined) return payload.moment && readPluginHook("copilot", payload);
    if (event === "permissionRequest") {
      return APPROVED_TOOLS.some((tool) => payload.toolName === `postbook/${tool}`)
        ? { output: { behavior: "allow" } }
        : undefined;
    }
    const meaning = meaningOf(event, payload);
    const { parentAgentId, sessionId, cwd } = payload;
    const known = { isResumed: payload.source === "resume" };
    return (
      meaning && { ...meaning, id: parentAgentId ?? sessionId, cwd, known, isSubagent: Boolean(parentAgentId), reply }
    );
  },
};
