import * as lookups from "../../projections/lookups.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import * as threads from "../../projections/threads.js";
import type { QueryContext } from "../context.js";
import { describeHolder } from "../sessions/binding.js";
import { isRunning } from "../swarm/request-launch.js";
import { type Finding, NEVER } from "./need.js";

/** Sessions that lack the slot they were started for, or that have met under one name. */
export function nameTrouble({ tables }: QueryContext): Finding[] {
  return sessions.allOpen(tables).flatMap(({ id, agent: own, denied, is_beside, started_at: since }): Finding[] => {
    const agent = roster.nameOf(tables, own);
    const holders = sessions.openOf(tables, own);
    if (holders.length > 1 && is_beside && holders.findLast((holder) => holder.is_beside)?.id === id) {
      const text = `is the name of ${holders.length} sessions that have each worked under it: ${holders.map(describeHolder).join("; ")}`;
      const command = "end one, or have it call whoami with a new name";
      return [{ kind: "conflict", agent, text, since, command, quietSeconds: NEVER }];
    }
    if (!denied || !teams.slotOf(tables, denied) || sessions.openOf(tables, denied).length > 0) return [];
    const slot = roster.nameOf(tables, denied);
    const command = `postbook team bind ${slot} ${holders.length > 1 ? threads.shortId(id) : agent}`;
    return [{ kind: "slot", agent, text: `was started as ${slot}, a slot that only you can give`, since, command }];
  });
}

/** Offers each empty slot to a session that fits it, has a name that Postbook made up, and has done nothing under it. */
export function emptySlots(context: QueryContext): Finding[] {
  const { tables, log } = context;
  const open = sessions.allOpen(tables);
  const empty = teams
    .all(tables)
    .flatMap(({ id }) => teams.slotsOf(tables, id))
    .filter(({ agent }) => !isRunning(agent, context) && !open.some(({ denied }) => denied === agent))
    .filter(({ agent }) => !roster.fieldOf(tables, agent, "is_retired"))
    .toSorted((left, right) => threads.openWorkCount(tables, right.agent) - threads.openWorkCount(tables, left.agent));
  return (empty.length > 0 ? open : []).flatMap((session): Finding[] => {
    const own = roster.byId(tables, session.agent) as roster.Agent;
    if (!own.is_automatic || session.denied || teams.slotOf(tables, own.id)) return [];
    const place = empty.findIndex((slot) => fits(slot, session, own));
    if (place < 0 || lookups.hasWorkedSince(tables, log, own.id, session.seq)) return [];
    const slot = roster.nameOf(tables, (empty.splice(place, 1)[0] as teams.Slot).agent);
    const command = `postbook team bind ${slot} ${own.name}`;
    const text = `is a new session that fits the empty slot ${slot}`;
    return [{ kind: "slot", agent: own.name, text, since: session.started_at, command }];
  });
}

function fits({ harness, repository }: teams.Slot, session: sessions.Session, own: roster.Agent): boolean {
  return (harness ?? session.harness) === session.harness && (repository ?? own.repository) === own.repository;
}
