import type { TurnError } from "../../operations/context.js";
import type { Belief, Observation } from "../harness.js";
import { lastEntry } from "../transcript.js";
import { turnError } from "../turn-error.js";

/** The error that the last turn ended in, if it did. */
export function lastError(transcript: string | null | undefined): TurnError | undefined {
  const last = lastEntry(transcript, ({ type }) => type === "user" || type === "gemini" || type === "error");
  return last?.type === "error" && /^\[API Error/.test(last.content) ? turnError(last.content) : undefined;
}

/** No hook fires when a person presses Esc or declines a dialog. */
export function observeGemini({ since, transcript }: Belief): Observation | undefined {
  const last = lastEntry(transcript, ({ type }) => type !== undefined);
  const isCancelled = last?.type === "info" && last.content === "Request cancelled.";
  return isCancelled && Date.parse(last.timestamp) >= since ? { state: "interrupted" } : undefined;
}
