import type { ToolCall } from "../../operations/changes/tool-call.js";
import type { TurnError } from "../../store/activity.js";
import { hasPromptFlag } from "../command-line.js";
import {
  askedAbout,
  type Harness,
  type HookAnswer,
  isNotice,
  keyedByProcess,
  type Meaning,
  type Payload,
  withSystemMessage,
} from "../harness.js";
import { editing, finishing, parsedArguments, reading, running, writing } from "../tool-calls.js";
import { lastEntry } from "../transcript.js";
import { turnError } from "../turn-error.js";

function callOf({ tool_name, tool_input }: Payload): ToolCall | undefined {
  const input = parsedArguments(tool_input);
  if (tool_name === "run_shell_command") return running(input?.command, input?.dir_path);
  if (tool_name === "read_file") return reading(input?.file_path);
  if (tool_name === "write_file") return writing(input?.file_path, input);
  return tool_name === "replace" ? editing(input?.file_path, input) : undefined;
}

function meaningOf(payload: Payload): Meaning | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
      // After /clear it drops what the hook says.
      return { moment: "start", state: "idle", isMute: payload.source === "clear" };
    case "BeforeAgent":
      return { moment: "boundary", state: "busy", isWoken: isNotice(payload.prompt) };
    case "BeforeTool":
      return { moment: "aside", state: "busy", starting: callOf(payload), isMute: true };
    // No context can be added before a tool, so a warning about its file has to follow it.
    case "AfterTool":
      return { moment: "boundary", state: "busy", finished: finishing(callOf(payload)), warnsLate: true };
    case "Notification":
      return payload.notification_type === "ToolPermission"
        ? { moment: "aside", state: "asking", asked: askedAbout(payload.message, payload.details) }
        : undefined;
    // It fires after a failed turn too, and only the transcript says so.
    case "AfterAgent":
      return {
        moment: "turn_end",
        state: "idle",
        lastWords: payload.prompt_response,
        findError: () => lastError(payload.transcript_path),
      };
    case "PreCompress":
      return payload.trigger === "manual" ? { moment: "start", isMute: true } : undefined;
    case "SessionEnd":
      return payload.reason === "clear" ? undefined : { moment: "end" };
    default:
      return undefined;
  }
}

function reply(event: string, { context, deny, continue_with }: HookAnswer): object | undefined {
  if (continue_with) return { decision: "block", reason: continue_with };
  if (event === "BeforeTool") return deny ? { decision: "deny", reason: deny } : undefined;
  return context ? { hookSpecificOutput: { additionalContext: context } } : undefined;
}

export const harness: Harness = {
  name: "gemini",
  client: /^gemini-cli/,
  markers: ["GEMINI_CLI"],
  inputBox: /\n *[>*](?: *Type your message.*(?=\n))?(.*)\n▀*\n *workspace/,
  addedFields: ["wait_for_previous"],

  describe(sighting) {
    return { ...keyedByProcess(this.name, sighting), isHeadless: hasPromptFlag(sighting.process) };
  },

  readHook(payload) {
    const meaning = meaningOf(payload);
    return (
      meaning && {
        ...meaning,
        id: payload.session_id,
        cwd: payload.cwd,
        transcript: payload.transcript_path,
        known: { isResumed: payload.source === "resume" },
        reply: (answer) => withSystemMessage(reply(payload.hook_event_name, answer), answer),
      }
    );
  },
};

/** The error that the last turn ended in, if it did. */
function lastError(transcript: string | null | undefined): TurnError | undefined {
  const last = lastEntry(transcript, ({ type }) => type === "user" || type === "gemini" || type === "error");
  return last?.type === "error" && /^\[API Error/.test(last.content) ? turnError(last.content) : undefined;
}
