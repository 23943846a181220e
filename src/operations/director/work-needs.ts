import { LIMITS } from "../../limits.js";
import { isoTime } from "../../machine/clock.js";
import { someOf } from "../../phrases.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import type * as threads from "../../projections/threads.js";
import type { QueryContext } from "../context.js";
import { pendingView } from "../mail/pending-view.js";
import type { Debt, Dependencies } from "../owed/dependencies.js";
import { hasLasted, restOf } from "../owed/rest.js";
import { lastWordsOf, type Stall, stallOf } from "../owed/stall.js";
import { isOrphaned } from "../sessions/death.js";
import { resumableOf } from "../sessions/resumable.js";
import { isRunning } from "../swarm/request-launch.js";
import { owedTo } from "../wake/attempt.js";
import { OBSTACLES } from "../wake/obstacle-words.js";
import { canBeWoken } from "../wake/session-view.js";
import { type Finding, NEVER } from "./need.js";

interface Around {
  dependencies: Dependencies;
  running: roster.Agent[];
  /** Another agent can do nothing until this one moves. */
  isAwaited: boolean;
}

/** An agent's one need, if it owes work that is neither moving nor rightly waiting. */
export function stuckWork(agent: string, around: Around, context: QueryContext): Finding[] {
  const { dependencies } = around;
  if (dependencies.debtsOf(agent).length === 0) return [];
  const stall = stallOf(agent, dependencies, context);
  const need = stall ? stalled(stall, context) : (orphaned(agent, around, context) ?? stale(agent, around, context));
  return need ? [need] : [];
}

function describe([oldest, ...others]: Debt[], { tables }: QueryContext): string {
  const { kind, asker } = oldest as Debt;
  const name = roster.nameOf(tables, asker);
  const first =
    kind === "files"
      ? `files that ${name} waits for`
      : kind === "result"
        ? `its result for ${name}`
        : `${name}'s ${kind}`;
  return `${first}${others.length > 0 ? ` and ${others.length} more` : ""}`;
}

/** What every need about these debts has. More work is another cause. */
function about(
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

function stalled(stall: Stall, context: QueryContext): Finding {
  const { session, debts, since, obstacle } = stall;
  const need = about(session.agent, debts, since, context);
  const [what, command] = [describe(debts, context), `postbook go ${need.agent}`];
  if (obstacle)
    return { kind: "wake_failed", ...need, text: `has not seen ${what}: it ${OBSTACLES[obstacle]}`, command };
  return {
    kind: "stalled",
    ...need,
    text: `has stalled with ${what}`,
    subject: lastWordsOf(stall, context)?.text,
    command,
  };
}

function orphaned(agent: string, around: Around, context: QueryContext): Finding | undefined {
  if (isRunning(agent, context) || context.presence.isWaiting(agent)) return undefined;
  const last = sessions.latestOf(context.tables, agent);
  const work = around.dependencies.debtsOf(agent).filter(({ work }) => work);
  const left = work.filter((debt) => isOrphaned(debt.work as threads.Work, context));
  // An agent that has never had a session may act through `as`, or be about to start.
  const isExpected = (last || around.isAwaited) && !roster.fieldOf(context.tables, agent, "is_external");
  const seconds = isExpected ? context.settings()["stall.seconds"] : Number.POSITIVE_INFINITY;
  const debts =
    left.length > 0 ? work : work.filter((debt) => !debt.isKnown && hasLasted(seconds, debt.since, context));
  if (!debts[0]) return undefined;
  const since = (left.length > 0 && Date.parse(last?.ended_at ?? "")) || debts[0].since;
  const { conversation, is_ready, exit } = launches.latestOf(context.tables, agent) ?? {};
  const failedAt = conversation && !is_ready && exit?.cause !== "stopped" && Date.parse(exit?.at ?? "");
  const hasFailed = !!failedAt && failedAt > since;
  return {
    kind: "orphaned",
    ...about(agent, debts, hasFailed ? failedAt : since, context),
    text: `${hasFailed ? "could not be resumed" : left.length > 0 ? "has stopped" : "is not running"}, with ${describe(debts, context)} open`,
    ...(resumableOf(agent, context)?.isVouched && { resumable: true }),
    command: reassignment(agent, debts[0], around, context),
    quietSeconds: left.length > 0 && !hasFailed && last?.end_reason === "died" ? NEVER : 0,
  };
}

/** Work that has taken so long that a person should look, though nothing is known to be wrong. */
function stale(agent: string, around: Around, context: QueryContext): Finding | undefined {
  const { tables, log, presence } = context;
  const rest = restOf(agent, context);
  const waits = rest ? around.dependencies.waitsOf(agent) : [];
  // Whoever it waits for is moving, or is a need.
  if (waits.some(({ on }) => on !== null)) return undefined;
  const held = sessions.openOf(tables, agent);
  const states = held.map(({ id }) => presence.activityOf(id)).filter(({ state }) => state);
  const wake = rest && owedTo(agent, context);
  const stirredAt = Math.max(
    0,
    ...states.map(({ since = 0 }) => since),
    wake ? Date.parse(log.at(wake.upto_seq)?.time ?? "") || 0 : 0,
  );
  // Work may have waited rightly for hours, so its time counts from the agent's last turn or mail.
  const isLate = ({ work, since }: Debt): boolean =>
    work?.status === "pending" &&
    waits.length === 0 &&
    hasLasted(LIMITS.staleAfterSeconds, Math.max(since, stirredAt), context);
  const heardAt = states.length > 0 ? stirredAt : (presence.lastSeen(agent) ?? 0);
  const isSilent = ({ since }: Debt): boolean =>
    !states.some(({ state }) => state === "busy") &&
    hasLasted(LIMITS.silentWorkSeconds, Math.max(since, heardAt), context);
  const debts = around.dependencies.debtsOf(agent).filter((debt) => isLate(debt) || isSilent(debt));
  if (!debts[0]) return undefined;

  const need = about(agent, debts, debts[0].since, context);
  const what = describe(debts, context);
  const text =
    waits.length > 0
      ? `has waited an hour for ${someOf(waits.map((wait) => wait.what))}, with ${what} open`
      : isLate(debts[0])
        ? `has not answered ${what}`
        : `has not been heard from for an hour, with ${what} open`;
  const command = held.some((session) => canBeWoken(session, context))
    ? `postbook wake now ${need.agent}`
    : held.length > 0
      ? `postbook go ${need.agent}`
      : reassignment(agent, debts[0], around, context);
  return { kind: "stale", ...need, subject: (rest && lastWordsOf(rest, context)?.text) || need.subject, text, command };
}

/** To a running agent of the same repository, other than the one who asked. */
function reassignment(agent: string, { asker }: Debt, { running }: Around, { tables }: QueryContext): string {
  const { name, repository } = roster.byId(tables, agent) as roster.Agent;
  const heir = running.find((other) => other.repository === repository && other.id !== asker && other.id !== agent);
  return `postbook reassign ${name} ${heir?.name ?? "OTHER"}`;
}
