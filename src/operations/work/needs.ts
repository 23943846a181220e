import { LIMITS } from "../../limits.js";
import * as held from "../../projections/held.js";
import * as launches from "../../projections/launches.js";
import * as offers from "../../projections/offers.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as threads from "../../projections/threads.js";
import { presenceOf } from "../agents/agent-view.js";
import type { QueryContext } from "../context.js";
import type { Finding } from "../director/need.js";
import { groupBy } from "../group-by.js";
import { askerOf, messageAt } from "../mail/message.js";
import { summaryOf } from "../mail/message-view.js";
import { hasLasted } from "../owed/rest.js";
import { mapInSteps, type Steps } from "../steps.js";
import { targetsFor } from "./eligible.js";
import { isPending, MOST_DEATHS, mayBeDrafted } from "./invite.js";
import { failuresBefore } from "./words.js";

/** The oldest are judged. Others come into view as those go. */
const JUDGED_PIECES = 500;

interface Stuck {
  piece: held.Held;
  kind: Finding["kind"];
  trouble: string;
}

interface Candidate {
  id: string;
  targets: string[];
  /** Whether it is still going to hear of an offer that opened at this position. */
  willHear(opened: number, isNamed: boolean): boolean;
  hasSession: boolean;
}

/** Work that waits or is on offer, and that nothing is going to start. Each sender has one need for each kind of trouble. */
export function* stuckHeldWork(context: QueryContext): Steps<Finding[]> {
  const { tables } = context;
  const open = offers.open(tables, JUDGED_PIECES);
  const candidates = yield* mapInSteps(open.length > 0 ? roster.all(tables) : [], (agent) =>
    candidateOf(agent, context),
  );
  const able = candidates.flat();
  const untaken = yield* mapInSteps(open, (seq) => stuckOffer(held.bySeq(tables, seq) as held.Held, able, context));
  const undecided = yield* mapInSteps(held.inState(tables, "told", JUDGED_PIECES), (piece) =>
    stuckBlocked(piece, context),
  );
  const senderOf = ({ piece }: Stuck): string => askerOf(messageAt(piece.seq, context), context);
  const groups = groupBy([...untaken, ...undecided].flat(), (stuck) => `${senderOf(stuck)} ${stuck.trouble}`);
  return [...groups.values()].map((group): Finding => {
    const first = group[0] as Stuck;
    const { id, type, subject } = summaryOf(messageAt(first.piece.seq, context), context);
    const [short, more] = [threads.shortId(id), group.length > 1 ? ` (and ${group.length - 1} more)` : ""];
    return {
      kind: first.kind,
      agent: roster.nameOf(tables, senderOf(first)),
      text: `has a ${type}${more} ${first.trouble}`,
      subject,
      id,
      since: first.piece.since,
      command: first.kind === "stalled" ? `postbook ack ${short}` : `postbook reassign ${short} NAME`,
      cause: [first.trouble, Math.max(...group.map(({ piece }) => piece.since_seq))],
    };
  });
}

function isBusy(agent: string, { tables, presence }: QueryContext): boolean {
  return sessions.openOf(tables, agent).some(({ id }) => presence.activityOf(id).state === "busy");
}

function candidateOf(agent: roster.Agent, context: QueryContext): Candidate | [] {
  const { tables } = context;
  const { id } = agent;
  const { liveness, online } = presenceOf(agent, context);
  const isLaunched = !!launches.liveOf(tables, id);
  if (agent.is_retired || (liveness === "dead" && !isLaunched)) return [];
  const invitation = offers.invitations(tables).find((each) => each.agent === id);
  const isAtOffers = held.takenBy(tables, id, 1).length > 0 || (!!invitation && isPending(invitation, context));
  const states = sessions.openOf(tables, id).map((session) => context.presence.activityOf(session.id).state ?? "idle");
  const isAround = online && states.every((state) => state === "idle" || state === "busy");
  const isDrafted = mayBeDrafted(id, context);
  return {
    id,
    targets: targetsFor(id, context),
    hasSession: states.length > 0 || isLaunched,
    willHear: (opened, isNamed) =>
      isAtOffers || (isAround && (isNamed || isDrafted) && (invitation?.notice_seq ?? 0) < opened),
  };
}

function stuckOffer(piece: held.Held, candidates: Candidate[], context: QueryContext): Stuck | [] {
  const { tables } = context;
  if (piece.deaths >= MOST_DEATHS) return { piece, kind: "orphaned", trouble: "on offer whose takers have died twice" };
  const [targets, sender] = [offers.targetsOf(tables, piece.seq), askerOf(messageAt(piece.seq, context), context)];
  const able = candidates.filter(
    ({ id, targets: own }) =>
      (targets.includes(id) || (id !== sender && own.some((target) => targets.includes(target)))) &&
      !offers.hasDeclined(tables, piece.seq, id),
  );
  if (able.length === 0) return { piece, kind: "orphaned", trouble: "on offer that nobody can take" };
  if (able.some(({ id, willHear }) => willHear(piece.since_seq, targets.includes(id)))) return [];
  // An agent with no session may be a script that looks now and then.
  const seconds = able.some(({ hasSession }) => hasSession)
    ? context.settings()["stall.seconds"]
    : LIMITS.staleAfterSeconds;
  return hasLasted(seconds, Date.parse(piece.since), context)
    ? { piece, kind: "stale", trouble: "on offer that nobody takes" }
    : [];
}

function stuckBlocked(piece: held.Held, context: QueryContext): Stuck | [] {
  const isLate = hasLasted(context.settings()["stall.seconds"], Date.parse(piece.since), context);
  if (!isLate || isBusy(askerOf(messageAt(piece.seq, context), context), context)) return [];
  return { piece, kind: "stalled", trouble: `that cannot start, since ${failuresBefore(piece.seq, context)}` };
}
