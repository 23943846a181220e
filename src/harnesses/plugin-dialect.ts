import { excerptOf, type HookEvent, namedFile, type Payload, patchedFiles } from "./harness.js";
import { isPassing, turnError } from "./turn-error.js";

/** What Postbook's own plugins send to `postbook hook`, for the harnesses that have no command hooks. */
export interface PluginPayload {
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
  file?: string | undefined;
  patch?: string | undefined;
}

export function readPluginHook(harness: string, payload: Payload): HookEvent {
  const { moment, state, error, session_id, cwd, pid, headless, subagent, succeeds, file, patch } =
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
    files: file ? namedFile(file) : patchedFiles(patch),
    known: { pid, plugin: payload.version, isHeadless: headless, succeeds: succeeds && `${harness}:${succeeds}` },
    reply: (answer) => answer,
  };
}
