import { localProcess, pidSpaceKey, processInfo } from "../../machine/processes.js";
import type { ToolCall } from "../../operations/changes/tool-call.js";
import { errorOf, eventInClaudeDialect } from "../claude-dialect.js";
import { askedAbout, type Harness, isNotice, keyedByProcess, type Meaning, type Payload } from "../harness.js";
import { editing, finishing, parsedArguments, reading, running, writing } from "../tool-calls.js";

const { env } = process;

function callOf({ tool_name, tool_input, tool_response }: Payload): ToolCall | undefined {
  const input = parsedArguments(tool_input);
  // No hook has come before a call whose arguments were refused, and its file may just have been written by another.
  if (typeof tool_response === "string" && tool_response.startsWith("<tool_use_error>")) return undefined;
  if (tool_name === "Bash") return running(input?.command);
  if (tool_name === "Read") return reading(input?.file_path);
  if (tool_name === "Write") return writing(input?.file_path, input);
  return /^(Multi|Notebook)?Edit$/.test(tool_name)
    ? editing(input?.file_path ?? input?.notebook_path, input)
    : undefined;
}

function meaningOf(payload: Payload): Meaning | undefined {
  const { tool_name, tool_input, source, reason, notification_type } = payload;
  switch (payload.hook_event_name) {
    case "SessionStart":
      return { moment: "start", state: source === "compact" ? undefined : "idle" };
    case "UserPromptSubmit":
      return { moment: "boundary", state: "busy", isWoken: isNotice(payload.prompt) };
    case "PostToolUse":
    case "PostToolUseFailure":
      return { moment: "boundary", state: "busy", finished: finishing(callOf(payload)) };
    case "PostToolBatch": {
      const finished = finishing(...(payload.tool_calls ?? []).map(callOf));
      return { moment: "boundary", state: "busy", finished, isRoundOver: true };
    }
    case "PreToolUse":
      return { moment: "aside", state: "busy", starting: callOf(payload) };
    case "PermissionRequest":
      return { moment: "aside", state: "asking", asked: askedAbout(tool_name, parsedArguments(tool_input)) };
    case "Notification":
      if (notification_type === "idle_prompt") return { moment: "aside", state: "rested" };
      return notification_type === "permission_prompt" ? { moment: "aside", state: "asking" } : undefined;
    case "Stop":
      return {
        moment: "turn_end",
        state: "idle",
        lastWords: payload.last_assistant_message,
        hasBackground: payload.background_tasks?.length > 0 || payload.session_crons?.length > 0,
      };
    case "StopFailure":
      return {
        moment: "aside",
        state: "failed",
        error: errorOf(payload.error, payload.last_assistant_message ?? payload.error_details),
      };
    case "SessionEnd":
      // The process goes on with another conversation.
      return reason === "clear" || reason === "resume" ? undefined : { moment: "end" };
    default:
      return undefined;
  }
}

export const harness: Harness = {
  name: "claude-code",
  client: /^claude-code$/,
  markers: ["CLAUDE_CODE_SESSION_ID"],
  inputBox: /─\n❯(.*)\n─/,

  describe(sighting) {
    // Claude Code does not set CLAUDE_PID for a server, so there it would be that of an outer one.
    const named = sighting.surface !== "mcp" && env.CLAUDE_PID ? processInfo(Number(env.CLAUDE_PID)) : undefined;
    const seen = {
      ...sighting,
      ...(named && { process: localProcess(named) }),
      between: [],
      id: sighting.id ?? env.CLAUDE_CODE_SESSION_ID,
    };
    const session = keyedByProcess(this.name, seen);
    // Server, hook and shell all get the same socket path, whatever wraps them.
    const key = env.CLAUDE_CODE_MESSAGING_SOCKET
      ? `${this.name}:${pidSpaceKey()}:${env.CLAUDE_CODE_MESSAGING_SOCKET}`
      : session.key;
    const isHeadless = env.CLAUDE_CODE_SESSION_ATTENDED === "0" || env.CLAUDE_CODE_ENTRYPOINT === "sdk-cli";
    return { ...session, key, candidateKeys: [key, session.key], isHeadless, hasFirmKey: key !== session.key };
  },

  readHook(payload) {
    // Copilot and Cursor also run the hooks in Claude Code's files.
    const meaning = env.COPILOT_PROJECT_DIR || payload.cursor_version ? undefined : meaningOf(payload);
    const isResumed = payload.source === "resume" || payload.source === "fork";
    return meaning && eventInClaudeDialect(payload, meaning, { isResumed });
  },
};
