import type { Draft } from "../events/event.js";
import * as sessions from "../projections/sessions.js";
import type { DecisionContext } from "./context.js";
import { type Internal, internal, task } from "./operation.js";
import { endDeadSessions } from "./sessions/death.js";

/** Something that comes due with no caller to ask for it. */
export interface DueStep {
  /** The types of event that may make it due at once. */
  follows?: RegExp;
  decide(context: DecisionContext): Draft[];
}

/**
 * Logs the next thing that has come due, since no daemon watches the clock. Each step must see what the one
 * before it logged, so it is repeated until it logs nothing. What it logs is final.
 */
export function settling(steps: DueStep[]): Internal<ReadonlySet<string>> {
  return internal("settle", (deadSessions, context): Draft[] => {
    const died = sessions.allOpen(context.tables).filter(({ id }) => deadSessions.has(id));
    if (died.length > 0) return endDeadSessions(died, context);
    for (const { decide } of steps) {
      const drafts = decide(context);
      if (drafts.length > 0) return drafts;
    }
    return [];
  });
}

/** For a process that keeps time. */
export const settleNow = task("settle_now", (_input: undefined, { settle }) => settle());

export const catchUpNow = task("catch_up_now", (_input: undefined, { catchUp }) => catchUp());
