import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import type { QueryContext } from "../context.js";
import type { Debt } from "../owed/dependencies.js";
import { hasLasted } from "../owed/rest.js";
import { isOrphaned } from "../sessions/death.js";
import { resumableOf } from "../sessions/resumable.js";
import { isRunning } from "../swarm/request-launch.js";
import { type Around, aboutDebts, describeDebts, reassignment } from "./about-debts.js";
import { type Finding, NEVER } from "./need.js";

/** Work whose agent has stopped since it was sent, or has not come for it. */
export function orphanedWork(agent: string, around: Around, context: QueryContext): Finding | undefined {
  const { tables, presence } = context;
  if (isRunning(agent, context) || presence.isWaiting(agent)) return undefined;
  const last = sessions.latestOf(tables, agent);
  const owed = around.dependencies.debtsOf(agent).filter(({ work }) => work);
  const hasStopped = owed.some(({ work }) => work && isOrphaned(work, context));
  // An agent that has never had a session may act through `as`, or be about to start.
  const isExpected = (!!last || around.isAwaited) && !roster.fieldOf(tables, agent, "is_external");
  const debts = hasStopped ? owed : isExpected ? uncollected(owed, context) : [];
  if (!debts[0]) return undefined;

  const since = (hasStopped && Date.parse(last?.ended_at ?? "")) || debts[0].since;
  const failedAt = failedResume(agent, since, context);
  const what = failedAt ? "could not be resumed" : hasStopped ? "has stopped" : "is not running";
  const isReported = hasStopped && !failedAt && last?.end_reason === "died";
  return {
    kind: "orphaned",
    ...aboutDebts(agent, debts, failedAt ?? since, context),
    text: `${what}, with ${describeDebts(debts, context)} open`,
    ...(resumableOf(agent, context)?.isVouched && { resumable: true }),
    command: reassignment(agent, debts[0], around, context),
    quietSeconds: isReported ? NEVER : 0,
  };
}

function uncollected(debts: Debt[], context: QueryContext): Debt[] {
  const seconds = context.settings()["stall.seconds"];
  return debts.filter(({ isKnown, since }) => !isKnown && hasLasted(seconds, since, context));
}

/** When a launch that was to resume the agent ended before its session began, if that was after this time. */
function failedResume(agent: string, after: number, { tables }: QueryContext): number | undefined {
  const { conversation, is_ready, exit } = launches.latestOf(tables, agent) ?? {};
  if (!conversation || is_ready || !exit || exit.cause === "stopped") return undefined;
  return Date.parse(exit.at) > after ? Date.parse(exit.at) : undefined;
}
