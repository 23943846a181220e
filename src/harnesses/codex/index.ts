import { processWords, SPLITS_WORDS } from "../../machine/processes.js";
import type { ToolCall } from "../../operations/changes/tool-call.js";
import { eventInClaudeDialect } from "../claude-dialect.js";
import { fromSubcommand } from "../command-line.js";
import { askedAbout, type Harness, isNotice, keyedById, type Meaning, type Payload } from "../harness.js";
import { finishing, parsedArguments, patching, running } from "../tool-calls.js";

const VALUED_OPTIONS =
  /^(-[cimpsCa]|--(config|enable|disable|remote|env|image|model|local-provider|profile|sandbox|cd|add-dir|ask-for-approval))$/;

function callOf({ tool_name, tool_input }: Payload): ToolCall | undefined {
  const input = parsedArguments(tool_input);
  if (tool_name === "apply_patch") return patching(input?.command ?? input?.input ?? tool_input);
  return tool_name === "Bash" ? running(input?.command, input?.workdir) : undefined;
}

function meaningOf(payload: Payload): Meaning | undefined {
  switch (payload.hook_event_name) {
    // It fires with the first prompt, and not at launch.
    case "SessionStart":
      return { moment: "start", state: "busy" };
    case "UserPromptSubmit":
      return { moment: "boundary", state: "busy", isWoken: isNotice(payload.prompt) };
    case "PostToolUse":
      return { moment: "boundary", state: "busy", isVisit: true, finished: finishing(callOf(payload)) };
    case "PreToolUse":
      return { moment: "aside", state: "busy", isVisit: true, starting: callOf(payload) };
    case "PermissionRequest":
      return {
        moment: "aside",
        state: "asking",
        asked: askedAbout(payload.tool_name, parsedArguments(payload.tool_input)),
        isVisit: true,
      };
    case "Stop":
      return { moment: "turn_end", state: "idle", lastWords: payload.last_assistant_message };
    case "Interrupt":
      return { moment: "aside", state: "interrupted" };
    case "SessionEnd":
      return { moment: "end" };
    default:
      return undefined;
  }
}

export const harness: Harness = {
  name: "codex",
  client: /^codex/,
  markers: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
  hidesAncestors: true,
  isIdentifiedPerCall: true,
  // It may not start its MCP server before the first tool call.
  wakerProcess: "queue",
  // A subagent has a thread of its own, in its parent's session.
  readStamp: ({ threadId, sessionId }) => (typeof threadId === "string" ? String(sessionId ?? threadId) : undefined),

  describe(sighting) {
    const { CODEX_SESSION_ID, CODEX_THREAD_ID } = process.env;
    const isShell = sighting.surface === "shell";
    // One daemon runs every terminal's sessions, and a sandboxed shell cannot see whether it is under it.
    const [subcommand, next = "-"] = fromSubcommand(sighting.process, VALUED_OPTIONS);
    const isShared = isShell || subcommand === "app-server";
    // A prompt may well begin with the word review.
    const isReview = subcommand === "review" && (!SPLITS_WORDS || next.startsWith("-"));
    const isHeadless = isReview || subcommand === "exec" || subcommand === "e";
    const isTerminal =
      !isShared &&
      !isHeadless &&
      /(^|\/)codex$/.test((sighting.process && processWords(sighting.process.pid, "cmdline")[0]) ?? "");
    return {
      ...keyedById(this.name, isShell ? { ...sighting, id: CODEX_SESSION_ID ?? CODEX_THREAD_ID } : sighting),
      isShared,
      isHeadless,
      // Without the daemon, a new conversation in the process is what its terminal shows now. `/new` says no more.
      ...(isTerminal && sighting.surface === "hook" && { succeeds: "process" }),
    };
  },

  readHook(payload) {
    const meaning = meaningOf(payload);
    // `/cd` and `/worktree` go on in a fork.
    const succeeds = /^(clear|fork)$/.test(payload.source) ? "process" : undefined;
    return meaning && eventInClaudeDialect(payload, meaning, { succeeds, isResumed: payload.source === "resume" });
  },
};
