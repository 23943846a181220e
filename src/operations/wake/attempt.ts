import { type Deferral, DIRECTOR, type WakePath } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as wakes from "../../projections/wakes.js";
import type { Activity, Presence } from "../../store/activity.js";
import type { Context, DecisionContext } from "../context.js";
import { notice } from "../mail/notice.js";
import { newlyAwaited } from "../owed/awaited.js";
import { leaseReminder } from "../owed/reminder.js";
import { allows, awaitsPrompt } from "./obstacles.js";
import { fail, retryTime, takeBack } from "./outcomes.js";

/** How long a waker may take to deliver, and a harness to react. One that stores notices may look only now and then. */
const PATIENCE_SECONDS = { leased: 20, delivered: 20, stored: 60 };
const RETRY_SECONDS = 2;

type WakeContext = Context & { presence: Presence };

/** The wake that an agent is owed, worked out afresh from its unread mail. */
export function owedTo(agent: string, context: WakeContext): { upto_seq: number; isForDirector: boolean } | undefined {
  const { tables } = context;
  const cursor = wakes.cursorOf(tables, agent);
  const from = isHeld(agent, cursor, tables) && !isTurnLost(cursor, context) ? cursor.woken_seq : cursor.seen_seq;
  const news = inbox.newsSince(tables, agent, from);
  if (!cursor.is_requested && !news?.due) return undefined;
  return { upto_seq: news?.upto_seq ?? from, isForDirector: !!cursor.is_requested || news?.due === inbox.DUE.director };
}

function isSilent({ state, since }: Activity): boolean {
  return state === undefined && since !== undefined;
}

/** Whether the turn that had the last wake has fallen silent, so that nobody knows how it ended. */
function isTurnLost({ session, state, state_at }: wakes.Cursor, { presence }: WakeContext): boolean {
  const activity = presence.activityOf(session ?? "");
  const silentFrom = (activity.since ?? 0) + LIMITS.silentTurnSeconds * 1000;
  return state === null && isSilent(activity) && Date.parse(state_at ?? "") < silentFrom;
}

/** Whether the session that had the last wake still acts as the agent. */
function isHeld(agent: string, { session }: wakes.Cursor, tables: Context["tables"]): boolean {
  const holder = session === null ? undefined : sessions.byId(tables, session);
  return holder?.ended_at === null && holder.agent === agent;
}

export interface Attempt {
  path: WakePath;
  budget: number;
  /** What the waker itself found in the way. */
  obstacle?: Deferral | undefined;
}

/** Takes the agent's one lease for the caller's session, if a wake is owed and nothing holds it back. */
export function leaseWake({ path, budget, obstacle }: Attempt, context: DecisionContext): Draft[] {
  const { tables, actor, presence, now } = context;
  const session = sessions.byId(tables, actor.session);
  const owed = owedTo(actor.id, context);
  // It may have had to give its name up since the call began.
  if (session?.agent !== actor.id) return [];
  if (!owed) return obstacle ? [] : leaseReminder(session, path, context);
  const cursor = wakes.cursorOf(tables, actor.id);
  const lost = isTurnLost(cursor, context) ? takeBack("its turn fell silent", context) : [];
  if (lost.length > 0) return lost;
  // The size of the age, since a clock that was set back must not hold a lease for ever.
  const seconds = Math.abs(now - Date.parse(cursor.state_at ?? "")) / 1000;
  const state = isHeld(actor.id, cursor, tables) ? cursor.state : null;
  const isUnderWay = state === "leased" || state === "delivered" || state === "stored";
  // A wake whose mail has been read has done its work, whether or not it was confirmed.
  if (
    isUnderWay &&
    (cursor.is_requested || inbox.dueBetween(tables, actor.id, cursor.seen_seq, cursor.upto_seq).length > 0)
  ) {
    // A session that fell silent in a turn may still be in it, and then the notice waits there.
    const mayWait = state !== "leased" && isSilent(presence.activityOf(cursor.session ?? ""));
    return seconds < (mayWait ? LIMITS.silentTurnSeconds : PATIENCE_SECONDS[state])
      ? []
      : giveUpOn(state, cursor, context);
  }
  if (state === "failed" && path !== "turn_end" && seconds < RETRY_SECONDS * cursor.attempt) return [];
  if (!cursor.is_requested && path !== "turn_end" && isWaiting(session, cursor, context)) return [];

  const isRetry = state === "failed" || (state === "lost" && presence.activityOf(session.id).state === "failed");
  const attempt = isRetry ? cursor.attempt + 1 : 1;
  const is_free = owed.isForDirector || isRetry;
  const isSpent = !is_free && wakes.spentInLastHour(tables, actor.id, now) >= budget;
  const cause = hindrance(session, path, cursor, context) ?? (isSpent ? "budget" : obstacle);
  if (cause) return isKnown(cause, cursor, context) ? [] : defer(cause, budget, cursor, context);
  const data = { agent: actor.id, upto_seq: owed.upto_seq, path, attempt, is_free, ...newlyAwaited(context) };
  return [{ type: "wake.leased", data }];
}

function giveUpOn(state: keyof typeof PATIENCE_SECONDS, cursor: wakes.Cursor, context: DecisionContext): Draft[] {
  if (state === "leased") return fail("the waker stopped before it delivered", context);
  if (state === "delivered") return fail("the session did not react", context);
  // A harness keeps a stored notice through an Esc, and it must never get a second.
  return context.presence.activityOf(cursor.session ?? "").state === "interrupted"
    ? []
    : fail("the harness took the notice, and started no turn", context, true);
}

/** Whether the session is waiting for a person, or for the pause after an error to end. */
function isWaiting(session: sessions.Session, cursor: wakes.Cursor, { presence, now }: DecisionContext): boolean {
  const activity = presence.activityOf(session.id);
  return awaitsPrompt(session) || (activity.state === "failed" && now < (retryTime(activity, cursor, now) ?? Infinity));
}

/** The director's own request for a wake passes a pause and an Esc. */
function hindrance(
  session: sessions.Session,
  path: WakePath,
  { is_requested }: wakes.Cursor,
  { tables, presence }: DecisionContext,
): Deferral | undefined {
  if (!allows(session, path)) return "disabled";
  if (is_requested) return undefined;
  if (wakes.isPaused(tables)) return "paused";
  return presence.activityOf(session.id).state === "interrupted" ? "interrupted" : undefined;
}

/** A deferral is logged once for as long as the same mail waits. */
function isKnown(cause: Deferral, cursor: wakes.Cursor, { tables, actor }: Context): boolean {
  if (cause !== cursor.deferred) return false;
  return !!cursor.is_requested || inbox.dueBetween(tables, actor.id, cursor.seen_seq, cursor.deferred_seq).length > 0;
}

function defer(cause: Deferral, budget: number, { spent_at }: wakes.Cursor, { tables, actor, now }: Context): Draft[] {
  const deferred: Draft = { type: "wake.deferred", data: { agent: actor.id, cause } };
  if (cause !== "budget" || Math.abs(now - Date.parse(spent_at ?? "")) < wakes.HOUR_MILLISECONDS) return [deferred];
  const name = roster.nameOf(tables, actor.id);
  const body = `${name} has been woken ${budget} times in an hour, so further wakes wait. If two agents are going in circles, see \`postbook log --agent ${name}\`; if not, raise \`postbook config wake.budget\`.`;
  const need = { kind: "budget", agent: actor.id } as const;
  return [deferred, notice("wake", [DIRECTOR], `${name} has spent its wake budget`, body, { need })];
}
