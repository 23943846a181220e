import type { Participation, WakePath } from "../../events/catalog.js";
import * as inbox from "../../projections/inbox.js";
import type * as sessions from "../../projections/sessions.js";
import * as wakes from "../../projections/wakes.js";
import type { Activity, Presence } from "../../store/activity.js";
import type { LiveContext } from "../context.js";
import type { Obstacle } from "./obstacle-words.js";

const PARTICIPATION: Participation[] = ["off", "turn_end", "native", "tmux"];
const BY_STATE = { asking: "at_prompt", interrupted: "interrupted", failed: "failing" } as const;

export function allows({ participation }: sessions.Session, path: WakePath): boolean {
  const needed = path === "turn_end" || path === "tmux" ? path : "native";
  // Only a hook asks at a turn's end, and it may be registering the session in the same decision.
  return PARTICIPATION.indexOf(participation ?? "turn_end") >= PARTICIPATION.indexOf(needed);
}

export function liveWaker({ waker }: Activity, presence: Presence): WakePath | undefined {
  return waker && presence.livenessOf(waker.process) !== "dead" ? waker.path : undefined;
}

/** Which of a folder's agents a new session is meant to be, only its user knows. */
export function awaitsPrompt({ guess, is_hooked }: sessions.Session): boolean {
  return guess === "several" && is_hooked === 1;
}

/** Why this session's last wake failed, for as long as that mail is unread. */
export function wakeFailure(session: sessions.Session, cursor: wakes.Cursor, { tables }: LiveContext): string | null {
  if (cursor.cause === null || cursor.session !== session.id) return null;
  return (inbox.oldestUnreadSeq(tables, session.agent) ?? Infinity) <= cursor.upto_seq ? cursor.cause : null;
}

/** What is known to keep new mail from starting a turn in this session now. The director's mail is `free` of the budget. */
export function obstacleTo(session: sessions.Session, isFree: boolean, context: LiveContext): Obstacle | undefined {
  const { tables, presence } = context;
  const activity = presence.activityOf(session.id);
  const { state, waker } = activity;
  if (state !== undefined && state !== "idle" && state !== "busy") return BY_STATE[state];
  if (!waker && !session.is_hooked) return "no_waker";
  if (wakes.isPaused(tables)) return "paused";
  if ((session.participation ?? "off") === "off") return "disabled";
  if (state === "busy") return "working";
  if (!allows(session, waker?.path ?? "socket")) return "disabled";
  if (!liveWaker(activity, presence)) return waker ? "waker_stopped" : "no_waker";
  if (awaitsPrompt(session)) return "not_prompted";
  if (activity.obstacle) return activity.obstacle;

  const cursor = wakes.cursorOf(tables, session.agent);
  if (wakeFailure(session, cursor, context)) return "wake_failed";
  if (cursor.deferred === "input_not_empty" && wasDeferredBefore(session, cursor, context)) return cursor.deferred;
  return !isFree && isBudgetSpent(session, cursor, context) ? "budget" : undefined;
}

/** A deferral stays in the cursor after its mail has been read. */
function wasDeferredBefore({ agent }: sessions.Session, cursor: wakes.Cursor, { tables }: LiveContext): boolean {
  return inbox.dueBetween(tables, agent, cursor.woken_seq, cursor.deferred_seq).length > 0;
}

/** The budget is a setting of the session's own machine, so from another only its waker's word counts. */
function isBudgetSpent(session: sessions.Session, cursor: wakes.Cursor, context: LiveContext): boolean {
  const { tables, presence, now } = context;
  if (presence.isElsewhere(session.process))
    return cursor.deferred === "budget" && wasDeferredBefore(session, cursor, context);
  return wakes.spentInLastHour(tables, session.agent, now) >= context.settings()["wake.budget"];
}

/** The same for an agent, which is woken if any of its sessions can be. */
export function obstacleAmong(held: sessions.Session[], isFree: boolean, context: LiveContext): Obstacle | undefined {
  const obstacles = held.map((session) => obstacleTo(session, isFree, context));
  if (obstacles.includes(undefined)) return undefined;
  return obstacles.find((obstacle) => obstacle !== "no_waker") ?? "no_waker";
}
