import { PostbookError } from "../../errors.js";
import { type Draft, ofType } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import { requireAgent } from "../agents/names.js";
import { requireAsSeen } from "../as-seen.js";
import type { Context } from "../context.js";
import { FLAG, TEXT } from "../input/fields.js";
import { command, query } from "../operation.js";
import { pageOf, parseCursor } from "../paging.js";
import { filterInSteps, mapInSteps, type Steps } from "../steps.js";
import { briefLaunch, type LaunchView, launchView } from "./launch-view.js";

/** By agent and not by launch, so that an orchestrator which has been resumed still has its workers. */
export function isUnder(launch: launches.Launch, agent: string, context: Context): boolean {
  const parent = launches.byId(context.tables, launch.parent);
  return parent !== undefined && (parent.agent === agent || isUnder(parent, agent, context));
}

export function stopWithWorkers(launch: launches.Launch, context: Context): Draft[] {
  return launches
    .live(context.tables)
    .filter((each) => !each.is_stopping && (each.id === launch.id || isUnder(each, launch.agent, context)))
    .map(({ id, agent }) => ({ type: "launch.stop_requested", data: { launch: id, agent } }));
}

export const listLaunches = query({
  name: "list_launches",
  description: "What the server is running or is about to run. With all, also what has exited.",
  access: "anyone",
  openTo: ["session", "reader"],
  fields: { all: FLAG },
  settles: true,
  isPassive: true,
  run: ({ all }, context): { launches: LaunchView[] } => ({
    launches: (all ? launches.recent(context.tables, LIMITS.pageItems) : launches.live(context.tables)).map((launch) =>
      launchView(launch, context),
    ),
  }),
});

export const listWorkers = query({
  name: "list_workers",
  description: "Your workers, the newest first: their state and whether each result is written.",
  access: "named",
  openTo: ["session", "reader"],
  tool: { group: "swarm", order: 3, effect: "reads" },
  fields: { cursor: TEXT },
  settles: true,

  *run({ cursor }, context): Steps<{ workers: LaunchView[]; workers_omitted?: number; next_cursor?: string }> {
    const [from = Number.MAX_SAFE_INTEGER] = parseCursor(cursor, /^(\d{1,15})$/) ?? [];
    const recent = launches.recent(context.tables, LIMITS.pageItems + 1, Number(from)).reverse();
    const own = yield* filterInSteps(recent.slice(0, LIMITS.pageItems), (launch) =>
      isUnder(launch, context.actor.id, context),
    );
    const views = yield* mapInSteps(own, (launch) => launchView(launch, context));
    const { page, next_cursor } = pageOf(views, context.resultCharacters, (index) => String(own[index]?.seq));
    if (next_cursor) return { workers: page, workers_omitted: views.length - page.length, next_cursor };
    const older = recent[LIMITS.pageItems];
    return { workers: page, ...(older && { next_cursor: String(older.seq) }) };
  },

  brief: ({ workers }) => ({ workers: workers.map(briefLaunch) }),
});

export const stopWorker = command({
  name: "stop_worker",
  description: "Stop one of your workers, and those under it.",
  access: "anyone",
  tool: { group: "swarm", order: 4, effect: "sets", unlisted: ["if_launch"] },
  fields: { name: TEXT, if_launch: { ...TEXT, description: "Only if its latest launch has this id" } },
  required: ["name"],
  settles: true,

  decide({ name, if_launch }, context): Draft[] {
    const { tables, actor } = context;
    const agent = requireAgent(tables, name);
    const launch = launches.latestOf(tables, agent.id);
    if (!launch)
      throw new PostbookError("not_found", `Postbook did not launch ${agent.name}.`, "End it in its own terminal.");
    requireAsSeen(if_launch, launch.id, `${agent.name} has been launched again`);
    if (actor.kind === "director" || isUnder(launch, actor.id, context)) return stopWithWorkers(launch, context);
    throw new PostbookError("forbidden", `${agent.name} is not one of your workers.`, "Ask `director` by mail.");
  },

  result: (events, _input, { tables }): { stopping: string[] } => ({
    stopping: ofType(events, "launch.stop_requested").map(({ data }) => roster.nameOf(tables, data.agent)),
  }),

  brief: ({ stopping }) => ({ stopping }),
});
