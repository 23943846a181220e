import { OBSTACLES } from "../../../operations/wake/obstacle-words.js";
import type { SessionView } from "../../../operations/wake/session-view.js";

/** Whether mail would wake this session, in a few words. */
export function wakeStateOf(session: SessionView | null, isPaused: boolean): string {
  if (!session) return "No session";
  if (session.participation === "off") return "Waking is off";
  if (session.failure) return `Wake failed: ${session.failure}`;
  if (session.error) return `Turn failed: ${session.error}`;
  if (!session.waker) return "No waker";
  if (isPaused) return "Paused";
  if (session.deferred) return `Held back: ${session.deferred}`;
  if (session.obstacle && session.obstacle !== "working") return `It ${OBSTACLES[session.obstacle]}`;
  return session.owed_seq ? "Wake due" : `Wakes by ${session.waker.replace("_", " ")}`;
}
