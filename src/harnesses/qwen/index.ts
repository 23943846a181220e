import { existsSync } from "node:fs";
import type { ToolCall } from "../../operations/changes/tool-call.js";
import { errorOf, eventInClaudeDialect } from "../claude-dialect.js";
import { askedAbout, type Harness, isNotice, keyedByProcess, type Meaning, type Payload } from "../harness.js";
import { editing, finishing, parsedArguments, reading, running, writing } from "../tool-calls.js";

const { env } = process;

function callOf({ tool_name, tool_input }: Payload): ToolCall | undefined {
  const input = parsedArguments(tool_input);
  if (tool_name === "run_shell_command") return running(input?.command, input?.directory);
  if (tool_name === "read_file") return reading(input?.file_path);
  if (tool_name === "write_file") return writing(input?.file_path, input);
  return /^(notebook_)?edit$/.test(tool_name) ? editing(input?.file_path ?? input?.notebook_path, input) : undefined;
}

function meaningOf(payload: Payload): Meaning | undefined {
  const { tool_name, tool_input, tool_calls = [], reason } = payload;
  switch (payload.hook_event_name) {
    case "SessionStart":
      return { moment: "start", state: payload.source === "compact" ? undefined : "idle" };
    // A headless run fires it again after each round of tools, with no prompt.
    case "UserPromptSubmit":
      return payload.prompt ? { moment: "boundary", state: "busy", isWoken: isNotice(payload.prompt) } : undefined;
    case "PreToolUse":
      return { moment: "aside", state: "busy", starting: callOf(payload), isMute: true };
    case "PostToolBatch": {
      const ended = { state: "busy", finished: finishing(...tool_calls.map(callOf)), isRoundOver: true } as const;
      // The model is not asked again after a declined call, so it would never hear what this hook said.
      const isDeclined = tool_calls.every(({ status }: Payload) => status === "cancelled");
      return isDeclined
        ? { ...ended, moment: "aside", isMute: true }
        : { ...ended, moment: "boundary", warnsLate: true };
    }
    case "PermissionRequest":
      return { moment: "aside", state: "asking", asked: askedAbout(tool_name, parsedArguments(tool_input)) };
    // It is the only sign of an Esc or a declined dialog.
    case "Notification":
      return payload.notification_type === "idle_prompt" ? { moment: "aside", state: "halted" } : undefined;
    case "Stop":
      return {
        moment: "turn_end",
        state: "idle",
        lastWords: payload.last_assistant_message,
        hasBackground: payload.background_tasks?.length > 0 || payload.crons?.length > 0,
      };
    case "StopFailure":
      return { moment: "aside", state: "failed", error: errorOf(payload.error, payload.error_details) };
    case "SessionEnd":
      return reason === "clear" || reason === "resume" ? undefined : { moment: "end" };
    default:
      return undefined;
  }
}

/** Any prompt on its command line makes a run headless, so what only its terminal has is the surer sign. */
function hasTerminal(pid: number | undefined): boolean {
  return (
    !!env.QWEN_CODE_MESSAGING_SOCKET?.includes(`/${pid}`) ||
    existsSync(`${env.QWEN_CODE_PROJECT_DIR}/chats/${env.QWEN_CODE_SESSION_ID}.runtime.json`)
  );
}

export const harness: Harness = {
  name: "qwen",
  client: /^qwen-cli/,
  markers: ["QWEN_CODE_SESSION_ID"],
  inputBox: /─\n[>*](?: *Type your message.*(?=\n))?([^\n\u200b]*)\u200b?\n─/,

  describe(sighting) {
    // Its server outlasts /clear, and so does the id that it was started with.
    const id = sighting.surface === "shell" ? env.QWEN_CODE_SESSION_ID : sighting.id;
    return { ...keyedByProcess(this.name, { ...sighting, id }), isHeadless: !hasTerminal(sighting.process?.pid) };
  },

  readHook(payload) {
    const meaning = meaningOf(payload);
    return meaning && eventInClaudeDialect(payload, meaning, { isResumed: payload.source === "resume" });
  },
};
