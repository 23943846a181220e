import * as directions from "../../projections/directions.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import { briefly, unless } from "../brief.js";
import type { QueryContext } from "../context.js";
import { audienceLabel } from "../mail/addresses.js";
import { headline } from "../mail/body.js";
import { keyStatus } from "./results.js";

const SILENT_MILLISECONDS = 8000;

export type LaunchState = "waiting" | "starting" | "running" | "exited";

export interface LaunchView {
  id: string;
  agent: string;
  /** Null for a plain command. */
  engine: string | null;
  role: string | null;
  /** The first line of its task. */
  task: string | null;
  cwd: string;
  direction: string | null;
  /** The agent that dispatched it. */
  parent: string | null;
  /** `waiting` is for its dependencies or for the server, and `starting` until its session has spoken. */
  state: LaunchState;
  /** `asking` is waiting for a person. */
  activity: string | null;
  /** The board scope of its plan, its result and its dependencies. */
  scope: string;
  result_key: string | null;
  result: "written" | "failed" | "missing" | null;
  depends_on: string[];
  pid: number | null;
  requested_at: string;
  exit: { cause: string; status: number | null; at: string; reason: string | null; left_pids?: number[] } | null;
  /** It has been `starting` for a while, so it may be at a question about trust or a login, or want its first prompt. */
  silent?: true;
}

export function launchView(launch: launches.Launch, context: QueryContext): LaunchView {
  const { tables, log, presence } = context;
  const { id, engine, cwd, result_key, process, exit, requested_at } = launch;
  const parent = launches.byId(tables, launch.parent);
  // The task is the mail that follows the request, and is looked up so that erasing it erases it here too.
  const task = launch.has_task ? log.content(launch.seq + 1)?.body : undefined;
  const states = exit
    ? []
    : sessions.openOf(tables, launch.agent).flatMap((session) => presence.activityOf(session.id).state ?? []);
  const [kind, scopeId = ""] = launch.scope.split(":");
  return {
    id,
    agent: roster.nameOf(tables, launch.agent),
    engine,
    role: launch.role ?? null,
    task: task ? headline(task) : null,
    cwd,
    direction: (kind === "direction" && directions.nameOf(tables, scopeId)) || null,
    parent: parent ? roster.nameOf(tables, parent.agent) : null,
    state: exit ? "exited" : launch.is_ready ? "running" : process ? "starting" : "waiting",
    activity: states.at(-1) ?? null,
    scope: audienceLabel(launch.scope, tables),
    result_key: result_key ?? null,
    result: result_key ? keyStatus(result_key, launch, context) : null,
    depends_on: launch.depends_on ?? [],
    pid: process?.pid ?? null,
    requested_at,
    exit: exit
      ? {
          cause: exit.cause,
          status: exit.status,
          at: exit.at,
          reason: log.content(exit.seq)?.reason ?? null,
          ...(exit.left_pids && { left_pids: exit.left_pids }),
        }
      : null,
    ...(!exit &&
      !launch.is_ready &&
      context.now - Date.parse(launch.started_at ?? "") > SILENT_MILLISECONDS && { silent: true }),
  };
}

export function latestLaunchView(agent: string, context: QueryContext): LaunchView {
  return launchView(launches.latestOf(context.tables, agent) as launches.Launch, context);
}

export function briefLaunch({
  agent,
  role,
  task,
  state,
  activity,
  result_key,
  result,
  exit,
  ...rest
}: LaunchView): object {
  return briefly({
    ...{ agent, role, task, state, result_key },
    activity: activity !== "busy" && activity,
    result: unless(result, "missing"),
    depends_on: state === "waiting" && rest.depends_on,
    exit: exit && briefly({ cause: exit.cause, status: exit.status, reason: exit.reason }),
  });
}
