import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import type { DecisionContext } from "../context.js";
import { TERMINAL } from "./seat.js";

/** A harness that the launched one starts descends from it too, but finds the place taken. */
export function wasLaunchedAs(
  agent: string,
  { tables, lineage = [] }: Pick<DecisionContext, "tables" | "lineage">,
): boolean {
  if (lineage.length === 0) return false;
  const launched = launches.liveOf(tables, agent)?.process;
  const isFirst = sessions.openOf(tables, agent).every(({ harness }) => harness === TERMINAL);
  return isFirst && lineage.some(({ pid, started }) => pid === launched?.pid && started === launched.started);
}

/** Whether no name in the environment can make the caller this agent: it is an external actor, or someone else's slot. */
export function isOutOfReach(agent: string, context: Pick<DecisionContext, "tables" | "lineage">): boolean {
  const { tables } = context;
  if (roster.fieldOf(tables, agent, "is_external")) return true;
  return !!teams.slotOf(tables, agent) && !wasLaunchedAs(agent, context);
}
