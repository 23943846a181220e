// What the needs about an agent's work have in common.
import { isoTime } from "../../machine/clock.js";
import * as roster from "../../projections/roster.js";
import type { QueryContext } from "../context.js";
import { pendingView } from "../mail/pending-view.js";
import type { Debt, Dependencies } from "../owed/dependencies.js";
import type { Finding } from "./need.js";

export interface Around {
  dependencies: Dependencies;
  running: roster.Agent[];
  /** Another agent can do nothing until this one moves. */
  isAwaited: boolean;
}

export function describeDebts([oldest, ...others]: Debt[], { tables }: QueryContext): string {
  const { kind, asker } = oldest as Debt;
  const name = roster.nameOf(tables, asker);
  const special: Partial<Record<Debt["kind"], string>> = {
    files: `files that ${name} waits for`,
    result: `its result for ${name}`,
  };
  return `${special[kind] ?? `${name}'s ${kind}`}${others.length > 0 ? ` and ${others.length} more` : ""}`;
}

/** The fields of a need about these debts. More work is another cause. */
export function aboutDebts(
  agent: string,
  debts: Debt[],
  since: number,
  context: QueryContext,
): Omit<Finding, "kind" | "text" | "command"> & { agent: string } {
  const { work } = debts[0] as Debt;
  const { id, subject } = work ? pendingView(work, context) : { id: undefined, subject: undefined };
  const newest = debts.reduce((last, { seq }) => Math.max(last, seq), 0);
  return { agent: roster.nameOf(context.tables, agent), subject, id, since: isoTime(since), cause: [since, newest] };
}

/** To a running agent of the same repository, other than the one who asked. */
export function reassignment(agent: string, { asker }: Debt, { running }: Around, { tables }: QueryContext): string {
  const { name, repository } = roster.byId(tables, agent) as roster.Agent;
  const heir = running.find((other) => other.repository === repository && other.id !== asker && other.id !== agent);
  return `postbook reassign ${name} ${heir?.name ?? "OTHER"}`;
}
