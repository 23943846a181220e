import type { ToolCall } from "../operations/changes/tool-call.js";
import { excerptOf, type HookEvent, type Payload } from "./harness.js";
import { editing, finishing, patching, reading, running, writing } from "./tool-calls.js";
import { isPassing, turnError } from "./turn-error.js";

/** What Postbook's own plugins send to `postbook hook`, for the harnesses that have no command hooks. */
export interface PluginPayload extends PluginCall {
  moment: HookEvent["moment"];
  state?: HookEvent["state"];
  /** With the state `failed`. Where the harness does not say whether it passes, its status or its words decide. */
  error?: { message: string; status?: number | undefined; is_passing?: boolean | undefined };
  /** With the state `asking`, what the permission is for. */
  asked?: string;
  /** At a turn's end, what the model said last. */
  last_words?: string | undefined;
  /** The turn begins with a notice of Postbook's. */
  woken?: boolean;
  session_id: string;
  cwd: string;
  /** The harness's. */
  pid: number;
  headless?: boolean;
  /** The plugin's own. */
  version?: string;
  subagent?: boolean;
  /** The id of the session that this one takes over from. */
  succeeds?: string | undefined;
  /** The call has ended. Without this, it is about to run. */
  finished?: true;
}

/** A call of one of the harness's own tools. It is empty if the tool does not bear on files. */
export interface PluginCall {
  file?: string | undefined;
  /** What the tool does to `file`. By default it edits it. */
  use?: "read" | "write" | "edit";
  patch?: string | undefined;
  command?: string | undefined;
  folder?: string | undefined;
  input?: unknown;
}

function callOf({ file, use, patch, command, folder, input }: PluginCall): ToolCall | undefined {
  if (file) return use === "read" ? reading(file) : use === "write" ? writing(file, input) : editing(file, input);
  return patching(patch) ?? running(command, folder);
}

export function readPluginHook(harness: string, payload: Payload): HookEvent {
  const { moment, state, error, session_id, cwd, pid, headless, subagent, succeeds, finished } =
    payload as PluginPayload;
  return {
    moment,
    state,
    error: error && turnError(error.message, error.is_passing ?? isPassing(String(error.message), error.status)),
    asked: excerptOf(payload.asked),
    lastWords: payload.last_words,
    isWoken: payload.woken === true,
    id: session_id,
    cwd,
    isSubagent: subagent,
    ...(finished ? { finished: finishing(callOf(payload)) } : { starting: callOf(payload) }),
    known: { pid, plugin: payload.version, isHeadless: headless, succeeds: succeeds && `${harness}:${succeeds}` },
    reply: (answer) => answer,
  };
}
