import type { Deferral, Participation, WakePath } from "../../events/catalog.js";
import { isoTime } from "../../machine/clock.js";
import type { ProcessIdentity } from "../../machine/processes.js";
import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import type * as sessions from "../../projections/sessions.js";
import * as wakes from "../../projections/wakes.js";
import type { Activity, ActivityState, Presence } from "../../store/activity.js";
import { VERSION } from "../../version.js";
import type { QueryContext } from "../context.js";
import { owedTo } from "./attempt.js";
import type { Obstacle } from "./obstacle-words.js";
import { allows, liveWaker, obstacleTo, wakeFailure } from "./obstacles.js";
import { retryTime } from "./outcomes.js";

export interface SessionView {
  id: string;
  agent: string;
  harness: string;
  process: ProcessIdentity | null;
  /** The version that its server or plugin still runs, if that is not this one. */
  outdated: string | null;
  /** Null where no hook reports it. */
  activity: ActivityState | null;
  since: string | null;
  hooked: boolean;
  participation: Participation;
  /** The path of the waker that is running for it. */
  waker: WakePath | null;
  pane: Activity["pane"] | null;
  unread: number;
  /** The position of the newest mail that is due a wake, if one is owed. */
  owed_seq: number | null;
  /** The director has asked for that wake. */
  is_requested: boolean;
  deferred: Deferral | null;
  /** Why the last wake failed, until one succeeds or the mail is read. */
  failure: string | null;
  /** What would keep mail from starting a turn now. */
  obstacle: Obstacle | null;
  /** What its last turn failed with, and when unread mail wakes it again, if that takes no person. */
  error: string | null;
  retry_at: string | null;
}

export function outdatedVersion(session: string, { presence }: { presence: Presence }): string | undefined {
  const { server, plugin } = presence.activityOf(session);
  return [server, plugin].find((version) => version !== undefined && version !== VERSION);
}

export function canBeWoken(session: sessions.Session, context: { presence: Presence }): boolean {
  const path = session.participation !== null && liveWaker(context.presence.activityOf(session.id), context.presence);
  return !!path && allows(session, path);
}

export function sessionView(session: sessions.Session, context: QueryContext): SessionView {
  const { tables, presence } = context;
  const cursor = wakes.cursorOf(tables, session.agent);
  const activity = presence.activityOf(session.id);
  const { state, since, pane, error } = activity;
  const retryAt = state === "failed" ? retryTime(activity, cursor, context.now) : undefined;
  const owed = owedTo(session.agent, context);
  const unread = inbox.unreadCount(tables, session.agent);
  return {
    id: session.id,
    agent: roster.nameOf(tables, session.agent),
    harness: session.harness,
    process: session.process,
    outdated: outdatedVersion(session.id, context) ?? null,
    activity: state ?? null,
    since: since === undefined ? null : isoTime(since),
    hooked: session.is_hooked === 1,
    participation: session.participation ?? "off",
    waker: liveWaker(activity, presence) ?? null,
    pane: pane ?? null,
    unread,
    owed_seq: owed?.upto_seq ?? null,
    is_requested: cursor.is_requested === 1,
    deferred: owed ? cursor.deferred : null,
    failure: wakeFailure(session, cursor, context),
    obstacle: obstacleTo(session, owed?.isForDirector ?? false, context) ?? null,
    error: state === "failed" ? (error?.text ?? null) : null,
    retry_at: retryAt === undefined ? null : isoTime(retryAt),
  };
}
