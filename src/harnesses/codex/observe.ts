import { lastEntry } from "../transcript.js";
import { isPassing, turnError } from "../turn-error.js";
import type { Belief, Observation } from "../waking.js";

const TURN_MARKS = /^(task_started|task_complete|turn_aborted)$/;

/** No hook fires when a turn fails. Its record of the conversation says how each turn has ended. */
export function observeCodex({ state, since, transcript }: Belief): Observation | undefined {
  const mark = lastEntry(transcript, ({ type, payload }) => type === "event_msg" && TURN_MARKS.test(payload?.type));
  if (!mark) return undefined;
  const { type, error } = mark.payload;
  if (type === "task_started") return state === "asking" ? undefined : { state: "busy" };
  if (Date.parse(mark.timestamp) < since) return undefined;
  if (type === "turn_aborted") return { state: "interrupted" };
  if (!error) return { state: "idle" };
  const mayPass = isPassing(`${JSON.stringify(error.codex_error_info)} ${error.message}`);
  return { state: "failed", error: turnError(error.message, mayPass) };
}
