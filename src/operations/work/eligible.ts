import { SYSTEM } from "../../events/catalog.js";
import { targetOf } from "../../projections/held.js";
import * as offers from "../../projections/offers.js";
import * as roster from "../../projections/roster.js";
import * as teams from "../../projections/teams.js";
import * as threads from "../../projections/threads.js";
import type { Context } from "../context.js";

type Reading = Pick<Context, "tables">;

/** Every address by which an offer can reach an agent today, its own id first. */
export function targetsFor(agent: string, { tables }: Reading): string[] {
  const [repository, item] = [roster.fieldOf(tables, agent, "repository"), roster.fieldOf(tables, agent, "work_item")];
  const team = teams.teamOf(tables, agent);
  const items = [item, team?.work_item].flatMap((each) => (each ? targetOf(`work:${each}`) : []));
  return [agent, ...(repository ? [`repo:${repository}`] : []), ...(team ? [`team:${team.id}`] : []), ...items];
}

/** Whether an offer names the agent or an audience that it is in, whatever has become of the offer. */
export function isAddressed(seq: number, agent: string, context: Reading): boolean {
  const targets = offers.targetsOf(context.tables, seq);
  if (targets.length === 0 || targets.includes(agent)) return targets.length > 0;
  const isSender = threads.workOf(context.tables, seq)[0]?.sender === agent;
  return !isSender && targetsFor(agent, context).some((target) => targets.includes(target));
}

export function isOnOffer(seq: number, { tables }: Reading): boolean {
  return threads.workFor(tables, seq, SYSTEM)?.status === "offered";
}

/** Never so of an offer to an audience, which others may yet join. */
export function isDeclinedByAll(seq: number, context: Reading): boolean {
  const { tables } = context;
  return (
    isOnOffer(seq, context) && offers.targetsOf(tables, seq).every((target) => offers.hasDeclined(tables, seq, target))
  );
}

/** What an agent could take now, the next first. */
export function offersFor(agent: string, limit: number, context: Reading): number[] {
  if (!offers.isAnyOpen(context.tables)) return [];
  const found = targetsFor(agent, context).flatMap((target) =>
    offers.nextFor(context.tables, { agent, target, limit }),
  );
  found.sort((left, right) => left.rank - right.rank || left.seq - right.seq);
  return [...new Set(found.map(({ seq }) => seq))].slice(0, limit);
}
