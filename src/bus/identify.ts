import { PostbookError } from "../errors.js";
import { DIRECTOR, SYSTEM } from "../events/catalog.js";
import { processKey } from "../machine/processes.js";
import { refuseRetired, requireAgentId, tidyName } from "../operations/agents/names.js";
import type { Actor } from "../operations/context.js";
import type { Access } from "../operations/operation.js";
import { describeHolder, openSession, otherHolders } from "../operations/sessions/binding.js";
import { isOutOfReach, wasLaunchedAs } from "../operations/sessions/launched.js";
import { TERMINAL } from "../operations/sessions/seat.js";
import { refuseTakeover } from "../operations/teams/team.js";
import * as roster from "../projections/roster.js";
import type { Tables } from "../projections/runner/tables.js";
import * as sessions from "../projections/sessions.js";
import * as teams from "../projections/teams.js";
import type { Presence } from "../store/activity.js";
import type { Caller, CallerSession } from "./caller.js";
import { DIRECTOR_ACTOR } from "./caller.js";

export interface Question {
  caller: Caller;
  as: string | undefined;
  access: Access;
  tables: Tables;
  presence: Presence;
}

/** Who is calling, or what has to be logged before that can be said. */
export type Identity = Actor | "must_join" | "must_register";

/** The one resolver, for every surface. docs/reference/identity.md gives its order in words. Nothing in it guesses. */
export function identify(question: Question, session: sessions.Session | undefined): Identity {
  const { caller, as, access, tables } = question;
  if (caller.proven) return proven(caller.proven, question);
  const isInSession = session !== undefined || (caller.session !== undefined && caller.session.harness !== TERMINAL);
  const acting = (id: string): Actor => {
    if (id !== session?.agent && !wasLaunchedAs(id, { tables, lineage: caller.lineage })) refuseTakeover(id, tables);
    return { id, kind: "agent", session: session?.id ?? null };
  };
  const unnamed: Actor = { id: SYSTEM, kind: "unnamed", session: session?.id ?? null };
  const chosen = as ?? caller.fixedName;

  if (access === "session") return session ? acting(session.agent) : unnamed;
  if (access === "director" || (chosen !== undefined && tidyName(chosen) === DIRECTOR))
    return director(isInSession, as);
  if (as !== undefined) return acting(explicitAgent(as, isInSession ? (session ?? "unbound") : undefined, question));

  // The director's binding outranks the environment.
  if (session && teams.slotOf(tables, session.agent)) return acting(session.agent);
  const joinsByItself = caller.surface === "mcp" || caller.surface === "hook";
  const agent = caller.fixedName === undefined ? undefined : roster.idOf(tables, tidyName(caller.fixedName));
  // A session that cannot have the name that it was started with still takes part, under another.
  const goesWithout =
    agent !== undefined &&
    agent !== session?.agent &&
    (session !== undefined || (joinsByItself && !caller.session?.isHeadless)) &&
    isOutOfReach(agent, { tables, lineage: caller.lineage });
  if (caller.fixedName !== undefined && !goesWithout) {
    const actor = agent && acting(agent);
    if (joinsByItself && (!agent || agent !== session?.agent)) return mustJoin(caller, tables);
    if (!actor) return "must_register";
    refuseRetired(actor.id, tables);
    return actor;
  }
  if (session) return acting(session.agent);
  if (joinsByItself && caller.session?.isHeadless) throw headless();
  if (joinsByItself) return mustJoin(caller, tables);
  if (!isInSession && (access === "anyone" || caller.isInteractive?.())) return director(false, as);
  if (access === "anyone") return unnamed;
  throw noIdentity(caller, isInSession);
}

/** A call waits for git and for the lock, and meanwhile its caller may be retired, rebound or displaced. */
export function requireSameCaller({ id, kind, session }: Actor, boundTo: string, tables: Tables): void {
  if (kind !== "agent" && kind !== "external") return;
  const held = session === null ? undefined : sessions.byId(tables, session);
  refuseRetired(id, tables);
  if (!held || (held.agent === boundTo && (held.end_reason ?? "died") === "died")) return;
  throw new PostbookError(
    "no_identity",
    `This session stopped acting as ${roster.nameOf(tables, id)} during the call, so nothing was stored.`,
    "Call whoami, and then try again.",
  );
}

export function boundSession({ caller: { session }, tables, presence }: Question): sessions.Session | undefined {
  if (!session) return undefined;
  for (const key of session.candidateKeys ?? [session.key]) {
    const open = openSession(tables, key);
    // A conversation that is resumed may have the key of a session that was killed.
    const isElsewhere = session.process && open?.process && session.process.pid !== open.process.pid;
    if (open && !(isElsewhere && presence.livenessOf(open.process) === "dead")) return open;
  }
  return session.conversation === undefined ? undefined : holderOfConversation(session, tables, presence);
}

/** A sandbox or a wrapper can hide the harness's process, but not which conversation this is. */
function holderOfConversation(
  { conversation, process, hasFirmKey }: CallerSession,
  tables: Tables,
  presence: Presence,
): sessions.Session | undefined {
  const last = sessions.ofConversation(tables, conversation);
  if (!last) return undefined;
  // Where a conversation is open twice, the last session to enter it may be the other one.
  const isOwn = (other: sessions.Session): boolean =>
    other.conversation === conversation &&
    !!other.process &&
    !!process &&
    processKey(other.process) === processKey(process);
  const own = sessions.openOf(tables, last.agent).find(isOwn);
  if (own || last.ended_at !== null || presence.livenessOf(last.process) === "dead") return own;
  return hasFirmKey && process?.namespace === last.process?.namespace ? undefined : last;
}

function proven(actor: Actor, { as, access, tables }: Question): Actor {
  if (access === "director" && actor.kind !== "director") return director(true, as);
  if (as === undefined || roster.idOf(tables, tidyName(as)) === actor.id) return actor;
  throw new PostbookError(
    "forbidden",
    "The credential decides who is calling, and it is not that agent's.",
    "Leave out `as`.",
  );
}

function director(isInSession: boolean, as: string | undefined): Actor {
  if (!isInSession && (as === undefined || tidyName(as) === DIRECTOR)) return DIRECTOR_ACTOR;
  throw new PostbookError(
    "forbidden",
    isInSession ? "Nobody is the director inside an agent's session." : "Only the director may do this.",
    "An agent asks `director` by mail. A person uses a terminal with no claim (`postbook unclaim`) and no --as.",
  );
}

function explicitAgent(
  as: string,
  own: sessions.Session | "unbound" | undefined,
  { caller, tables, presence }: Question,
): string {
  const agent = requireAgentId(tables, as);
  refuseRetired(agent, tables);
  if (own === undefined || (own !== "unbound" && own.agent === agent)) return agent;
  const holder = otherHolders(tables, agent, caller.session?.key).find(
    ({ process }) => presence.livenessOf(process) !== "dead",
  );
  if (!holder) return agent;
  const name = roster.nameOf(tables, agent);
  throw new PostbookError(
    "forbidden",
    `Another live session (${describeHolder(holder)}) acts as ${name}.`,
    `Leave out \`as\` to act as yourself, or send ${name} a request.`,
  );
}

/** A session whose name was taken from it is told so. Under a new name it would see an empty inbox. */
function mustJoin({ session }: Caller, tables: Tables): "must_join" {
  const last = sessions.latestWithKey(tables, session?.key ?? "");
  if (last?.end_reason !== "displaced") return "must_join";
  throw new PostbookError(
    "no_identity",
    `Another session has taken over the name ${roster.nameOf(tables, last.agent)}.`,
    "Call whoami with a name to carry on under that.",
  );
}

function headless(): PostbookError {
  return new PostbookError(
    "no_identity",
    "A headless run joins Postbook only when it is given a name.",
    "Start it with POSTBOOK_AGENT set, or call whoami with a name.",
  );
}

function noIdentity({ surface }: Caller, isInSession: boolean): PostbookError {
  const ways = "Run `postbook claim NAME`, pass --as NAME, or set POSTBOOK_AGENT.";
  return new PostbookError(
    "no_identity",
    "Postbook does not know who is calling.",
    surface === "library"
      ? "Call it through bus.as(name)."
      : isInSession
        ? ways
        : `${ways} The human is --as director.`,
  );
}
