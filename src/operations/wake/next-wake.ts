import { DEFERRALS, WAKE_PATHS } from "../../events/catalog.js";
import { type Draft, type LoggedEvent, ofType } from "../../events/event.js";
import * as wakes from "../../projections/wakes.js";
import type { LiveContext } from "../context.js";
import { command } from "../operation.js";
import { leaseWake } from "./attempt.js";
import { noticeFor } from "./words.js";

export const BUDGET = { type: "integer", minimum: 0 } as const;

export interface Wake {
  notice: string;
  /** The position of its lease, which no other attempt has. */
  seq: number;
  upto_seq: number;
}

export function wakeAmong(events: LoggedEvent[], context: LiveContext): Wake | undefined {
  const [leased] = ofType(events, "wake.leased");
  return leased && { notice: noticeFor(leased, context), seq: leased.seq, upto_seq: leased.data.upto_seq };
}

export const nextWake = command({
  name: "next_wake",
  description: "Lease the wake that the caller's idle session is owed, if any. Deliver it, then call report_wake.",
  access: "session",
  fields: { path: { type: "string", enum: WAKE_PATHS }, budget: BUDGET, obstacle: { type: "string", enum: DEFERRALS } },
  required: ["path", "budget"],
  isPassive: true,
  isMostlyIdle: true,

  decide(attempt, context): Draft[] {
    // A session that is at work hears of its mail from its hooks. One that has none is never known to be.
    const { state } = context.presence.activityOf(context.actor.session ?? "");
    // The director may know better than a `busy` that no hook has taken back.
    const cursor = wakes.cursorOf(context.tables, context.actor.id);
    const isOverruled = cursor.is_requested && cursor.state === null;
    return state === "asking" || (state === "busy" && !isOverruled) ? [] : leaseWake(attempt, context);
  },

  result(events, _input, context): { wake?: Wake } {
    const wake = wakeAmong(events, context);
    return wake ? { wake } : {};
  },
});
