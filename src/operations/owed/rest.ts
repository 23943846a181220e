import * as sessions from "../../projections/sessions.js";
import type { LiveContext } from "../context.js";

export interface Rest {
  /** The one whose turn ended last. */
  session: sessions.Session;
  since: number;
  hasBackground: boolean;
}

/** Undefined unless hooks say that the agent is idle, in every session that they speak for. */
export function restOf(agent: string, { tables, presence }: LiveContext): Rest | undefined {
  let last: Rest | undefined;
  for (const session of sessions.openOf(tables, agent)) {
    const { state, since, has_background } = presence.activityOf(session.id);
    if (since === undefined) continue;
    if (state !== "idle") return undefined;
    if (!last || since > last.since) last = { session, since, hasBackground: !!has_background };
  }
  return last;
}

/** It goes by the size of the age, so that a clock which was set back hides nothing. */
export function hasLasted(seconds: number, since: number, { now }: LiveContext): boolean {
  return Math.abs(now - since) >= seconds * 1000;
}
