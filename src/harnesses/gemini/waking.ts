import { lastEntry } from "../transcript.js";
import type { Belief, Observation, Waking } from "../waking.js";

/** No hook fires when a person presses Esc or declines a dialog. */
function observeGemini({ since, transcript }: Belief): Observation | undefined {
  const last = lastEntry(transcript, ({ type }) => type !== undefined);
  const isCancelled = last?.type === "info" && last.content === "Request cancelled.";
  return isCancelled && Date.parse(last.timestamp) >= since ? { state: "interrupted" } : undefined;
}

export const waking: Waking = { observe: observeGemini };
