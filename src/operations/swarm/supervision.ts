import { DIRECTOR, type LaunchEnd } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import type { ProcessIdentity } from "../../machine/processes.js";
import { someOf } from "../../phrases.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import { notice } from "../mail/notice.js";
import { internal } from "../operation.js";
import { TERMINAL } from "../sessions/seat.js";
import { isRunning } from "./request-launch.js";
import { exit, planKeyOf } from "./results.js";
import { ORCHESTRATOR } from "./roles.js";
import { ownOrder, vouchedRequest } from "./voucher.js";
import { stopWithWorkers } from "./workers.js";

interface Start {
  id: string;
  process: ProcessIdentity;
  server: ProcessIdentity;
  /** For a program without hooks, the key of its terminal's session. */
  sessionKey: string | undefined;
}

/** Nothing is logged if another server has started it, or it has been called off. */
export const recordStart = internal(
  "record_start",
  ({ id, process, server, sessionKey }: Start, { tables }): Draft[] => {
    const launch = launches.byId(tables, id);
    if (!launch || launch.process || launch.exit) return [];
    const { agent } = launch;
    const started: Draft = { type: "launch.started", data: { launch: id, agent, process, server } };
    return sessionKey
      ? [started, { type: "session.started", data: { agent, harness: TERMINAL, key: sessionKey, process } }]
      : [started];
  },
);

export const recordReady = internal("record_ready", (id: string, { tables }): Draft[] => {
  const launch = launches.byId(tables, id);
  const isReady = launch && !launch.is_ready && !launch.exit && sessions.openOf(tables, launch.agent).length > 0;
  return isReady ? [{ type: "launch.ready", data: { launch: id, agent: launch.agent } }] : [];
});

export interface Ending {
  id: string;
  cause: LaunchEnd;
  status: number | null;
  why: string;
  /** The processes that could not be ended. */
  left?: { pid: number; program: string }[];
}

export const recordExit = internal("record_exit", ({ id, cause, status, why, left = [] }: Ending, context): Draft[] => {
  const launch = launches.byId(context.tables, id);
  if (!launch || launch.exit) return [];
  // Nobody would read its workers' results.
  const orphans = stopWithWorkers({ ...launch, id: "" }, context);
  if (left.length === 0) return [...exit(launch, cause, status, why, context), ...orphans];
  const named = `these could not be ended: ${someOf(left, undefined, ({ pid, program }) => `${program} (pid ${pid})`)}`;
  const name = roster.nameOf(context.tables, launch.agent);
  return [
    ...exit(
      launch,
      cause,
      status,
      `${why}, and ${named}`,
      context,
      left.map(({ pid }) => pid),
    ),
    ...orphans,
    notice(
      "task",
      [DIRECTOR],
      `${name} has left processes running`,
      `Of what ${name} started, ${named}. They may be another user's.`,
    ),
  ];
});

/** Launches again each orchestrator that went down with the last server. */
export const resumeOrchestrators = internal("resume_orchestrators", (_input: undefined, context): Draft[] => {
  const { tables, log } = context;
  return launches.recent(tables, LIMITS.pageItems).flatMap((lost): Draft[] => {
    const { id, seq, is_stopping, exit: ending } = lost;
    const isDue =
      ending?.cause === "lost" &&
      !is_stopping &&
      lost.role === ORCHESTRATOR &&
      !lost.parent &&
      launches.latestOf(tables, lost.agent)?.id === id;
    const agent = isDue && !isRunning(lost.agent, context) && roster.byId(tables, lost.agent);
    if (!agent || agent.is_retired) return [];
    const order = ownOrder(seq, log, context.machineKey());
    if (!order) return [];
    const body = `Go on with your task after a restart of the server.\n\nYour plan is on the board as ${planKeyOf(agent.name)}, and your task is the oldest message in inbox with all. list_workers shows which workers were lost; dispatch their steps again.`;
    return [vouchedRequest(order, context), notice("task", [agent.id], "Resume from your plan", body)];
  });
});
