import type { Draft } from "../events/event.js";
import * as sessions from "../projections/sessions.js";
import { grantNext, lapse } from "./files/lapse.js";
import { internal } from "./operation.js";
import { deliverNext } from "./sealed/deliver.js";
import { bury } from "./sessions/death.js";
import { endDoomed } from "./swarm/results.js";

/**
 * Logs the next thing that has come due, since no daemon watches the clock. Each step must see what the one
 * before it logged, so it is repeated until it logs nothing. What it logs is final.
 */
export const settle = internal("settle", (deadSessions: ReadonlySet<string>, context): Draft[] => {
  const died = sessions.allOpen(context.tables).filter(({ id }) => deadSessions.has(id));
  if (died.length > 0) return bury(died, context);
  for (const step of [lapse, grantNext, endDoomed, deliverNext]) {
    const drafts = step(context);
    if (drafts.length > 0) return drafts;
  }
  return [];
});

/** Whether these events may have made something due, such as a turn in the queue. */
export function mayUnblock(events: Pick<Draft, "type">[]): boolean {
  return events.some(({ type }) => /^(reservation\.|sealed\.|session\.ended|launch\.stop_requested)/.test(type));
}
