import { PostbookError } from "../../errors.js";
import { DIRECTOR } from "../../events/catalog.js";
import { type Draft, ofType } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import { count } from "../../phrases.js";
import * as inbox from "../../projections/inbox.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import * as threads from "../../projections/threads.js";
import { isSealed } from "../../sealed/address.js";
import type { Presence } from "../../store/activity.js";
import { requireAsSeen } from "../as-seen.js";
import type { Context } from "../context.js";
import { queuedRequests } from "../files/conflicts.js";
import { dequeue, endReservations } from "../files/grants.js";
import { FLAG, TARGETS } from "../input/fields.js";
import { notice } from "../mail/notice.js";
import { describeWork } from "../mail/pending-view.js";
import { advance } from "../mail/receipts.js";
import { command, type InputOf } from "../operation.js";
import { giveBack, isTaken } from "../work/takers.js";
import { isOfflineFor } from "./agent-view.js";
import { requireAgent } from "./names.js";

const FIELDS = {
  agents: TARGETS,
  offline_for_s: { type: "number", minimum: 0 },
  dry_run: FLAG,
  if_pending: { type: "integer", minimum: 0, description: "Only if they have this much open work" },
  if_reservations: { type: "integer", minimum: 0, description: "Only if they hold this many reservations" },
} as const;

export interface Retired {
  dry_run: boolean;
  /** What each had when it was retired. Its unread mail stays where it is. */
  retired: { name: string; pending: number; reservations: number; unread: number }[];
}

export const retire = command({
  name: "retire",
  description: "Put agents away: free their reservations and close their open work. Their history stays.",
  access: "director",
  fields: FIELDS,
  settles: true,

  decide(input, context, earlier = []): Draft[] {
    const { tables } = context;
    const chosen = earlier.length > 0 ? [] : choose(input, context).map(({ id }) => id);
    if (input.dry_run) return [];
    const pending = chosen.reduce((sum, id) => sum + threads.openWorkCount(tables, id), 0);
    const held = chosen.flatMap((agent) => reservations.heldBy(tables, agent));
    if (earlier.length === 0) {
      requireAsSeen(input.if_pending, pending, `It has ${count(pending, "piece")} of open work now`);
      requireAsSeen(input.if_reservations, held.length, `It holds ${count(held.length, "reservation")} now`);
    }
    const retired = ofType(earlier, "agent.retired").map(({ data }) => data.agent);
    // To name one that is retired already finishes a call that was cut off between its parts.
    const named = (input.agents ?? []).map((name) => requireAgent(tables, name).id);
    return [
      ...chosen.map((agent): Draft => ({ type: "agent.retired", data: { agent } })),
      ...endReservations(held, "revoked"),
      ...queuedRequests(context).flatMap((entry) =>
        chosen.includes(entry.data.agent) ? dequeue(entry, "revoked") : [],
      ),
      ...closeNext([...new Set([...chosen, ...retired, ...named])], context),
    ];
  },

  parts: {
    isFull: (events) => events.filter(({ type }) => type.startsWith("work.")).length === LIMITS.messagesInCommit,
    join: ([first]: Retired[]): Retired => first as Retired,
  },

  result(events, input, context): Retired {
    const { tables } = context;
    const agents = input.dry_run
      ? choose(input, context).map(({ id }) => id)
      : ofType(events, "agent.retired").map(({ data }) => data.agent);
    const closed = ofType(events, "work.advanced").map(({ data }) =>
      threads.workFor(tables, data.message_seq, data.recipient),
    );
    const freed = ofType(events, "reservation.ended").map(({ data }) => data);
    return {
      dry_run: input.dry_run ?? false,
      retired: agents.map((id) => ({
        name: roster.nameOf(tables, id),
        pending:
          threads.openWorkCount(tables, id) +
          closed.filter((work) => work?.sender === id || work?.recipient === id).length,
        reservations: (freed.find(({ agent }) => agent === id)?.leases ?? reservations.heldBy(tables, id)).length,
        unread: inbox.unreadCount(tables, id),
      })),
    };
  },
});

function choose(
  { agents = [], offline_for_s }: InputOf<typeof FIELDS, never>,
  context: Context & { presence: Presence },
): roster.Agent[] {
  const { tables } = context;
  if (agents.length > 0 === (offline_for_s !== undefined)) {
    throw new PostbookError(
      "invalid_input",
      "Give either agents or how long they have been offline.",
      "For example: postbook retire --offline-for 7d --dry-run",
    );
  }
  const candidates = roster.all(tables).filter((agent) => !agent.is_retired);
  if (offline_for_s !== undefined) {
    return candidates.filter((agent) => !obstacle(agent, context) && isOfflineFor(offline_for_s, agent, context));
  }
  const named = agents.map((name) => requireAgent(tables, name));
  for (const agent of named) {
    const hint = obstacle(agent, context);
    if (hint) throw new PostbookError("forbidden", `${agent.name} cannot be retired now, so nobody was.`, hint);
  }
  return candidates.filter(({ id }) => named.some((agent) => agent.id === id));
}

function obstacle({ id, name }: roster.Agent, { tables }: Context): string | undefined {
  const team = teams.teamOf(tables, id);
  if (id === DIRECTOR) return "That is you.";
  if (team) return `It is a slot; run \`postbook team remove ${team.name} ${name}\` first.`;
  return sessions.openOf(tables, id).length > 0 ? "Its session is still running; end that first." : undefined;
}

/** Closes one commit's worth of these agents' open work, oldest first. */
function closeNext(retiring: string[], context: Context): Draft[] {
  const work = new Map<string, threads.Work>();
  for (const agent of retiring) {
    const waiting = threads.undelivered(context.tables, "recipient", agent, LIMITS.messagesInCommit);
    for (const item of [...threads.openWork(context.tables, agent, LIMITS.messagesInCommit), ...waiting])
      work.set(`${item.message_seq} ${item.recipient}`, item);
    if (work.size >= LIMITS.messagesInCommit) break;
  }
  return [...work.values()]
    .sort((left, right) => left.message_seq - right.message_seq)
    .slice(0, LIMITS.messagesInCommit)
    .flatMap((item) => close(item, retiring, context));
}

function close(work: threads.Work, retiring: string[], context: Context): Draft[] {
  if (!retiring.includes(work.sender) && isTaken(work, context))
    return [giveBack(work.message_seq, work.recipient, "retired")];
  const [status, gone, other] = retiring.includes(work.recipient)
    ? (["declined", work.recipient, work.sender] as const)
    : (["cancelled", work.sender, work.recipient] as const);
  const hasSeenIt = other === work.sender || threads.isOpen(work);
  if (retiring.includes(other) || isSealed(other) || !hasSeenIt) return [advance(work, status)];
  const name = roster.nameOf(context.tables, gone);
  return [
    advance(work, status),
    notice(
      "retired",
      [other],
      `${name} is retired`,
      `The director has retired ${name}, so this is ${status}: ${describeWork(work, context)}.`,
    ),
  ];
}
