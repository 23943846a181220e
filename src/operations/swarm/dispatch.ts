import { PostbookError } from "../../errors.js";
import { type Draft, ofType } from "../../events/event.js";
import type { Place } from "../../machine/place.js";
import * as board from "../../projections/board.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import { newName, tidyName } from "../agents/names.js";
import { errorKeyOf } from "../board/awaited-keys.js";
import { KEYS } from "../board/board-watch.js";
import type { Context, DecisionContext } from "../context.js";
import { PROSE, TEXT } from "../input/fields.js";
import { command, type InputOf } from "../operation.js";
import { briefLaunch, type LaunchView, latestLaunchView } from "./launch-view.js";
import { briefOf, isBriefFor, recruit } from "./recruit.js";
import { ENGINE, requestLaunch } from "./request-launch.js";
import { resultKeyOf } from "./results.js";
import { requireRole } from "./roles.js";

const RECENT_LAUNCHES = 100;

const FIELDS = {
  role: TEXT,
  task: { ...PROSE, description: "All that it needs to know" },
  name: TEXT,
  engine: ENGINE,
  depends_on: { ...KEYS, description: "Workers' names or board keys; it starts once they exist" },
} as const;
type Input = InputOf<typeof FIELDS, "role" | "task">;

export const dispatch = command({
  name: "dispatch",
  description: "Start a worker in your worktree. Mail tells you when its result_key, or that key's .error, is written.",
  access: "named",
  tool: { group: "swarm", order: 2, effect: "runs" },
  fields: FIELDS,
  required: ["role", "task"],
  usesPlace: () => "any",
  surveys: () => ({ roles: true }),
  settles: true,

  decide(input, context): Draft[] {
    const { tables, actor } = context;
    const parent = launches.liveOf(tables, actor.id);
    if (!parent)
      throw new PostbookError(
        "forbidden",
        "Only an agent that Postbook has launched dispatches workers.",
        "The director starts one with `postbook swarm start`.",
      );
    const role = requireRole(input.role, context);
    if (sameAs(input, context)) return [];
    requireRoom(parent, context);
    if (input.name !== undefined && roster.byName(tables, newName(input.name))) {
      throw new PostbookError(
        "name_taken",
        `The name ${newName(input.name)} has been used.`,
        "Choose another, or leave it out.",
      );
    }

    const { id: agent, name, drafts } = recruit(role, input.name ?? role.name, context);
    const result_key = resultKeyOf(name);
    const depends_on = dependenciesOf(input, context);
    refuseCycle([result_key], depends_on, context);
    const { scope, skips_permissions, run_seq = parent.seq } = parent;
    const order = {
      agent,
      engine: input.engine ?? role.engine,
      role: role.name,
      parent: parent.id,
      depth: parent.depth + 1,
      scope,
      run_seq,
      result_key,
      depends_on,
      skips_permissions,
    };
    const watched = board.watches(tables, scope).flatMap((watch) => (watch.agent === actor.id ? watch.pattern : []));
    const patterns = [result_key, errorKeyOf(result_key)].filter((key) => !watched.includes(key));
    return [
      ...drafts,
      ...requestLaunch(
        { ...order, place: context.place as Place, task: briefOf(input.task, role, aboutKeys(result_key, depends_on)) },
        context,
      ),
      { type: "board.watched", data: { scope, patterns } },
    ];
  },

  result(events, input, context): { worker: LaunchView; duplicate: boolean } {
    const agent = ofType(events, "launch.requested")[0]?.data.agent;
    return {
      worker: latestLaunchView(agent ?? (sameAs(input, context, "also if ended") as string), context),
      duplicate: agent === undefined,
    };
  },

  brief: ({ worker }) => ({ worker: briefLaunch({ ...worker, role: null, task: null }) }),
});

function aboutKeys(key: string, depends_on: string[]): string {
  const before =
    depends_on.length > 0 ? `First read what you build on, with board_read: ${depends_on.join(", ")}. ` : "";
  const after = `Others may work in this folder, so reserve files before you edit them. When you are done, write your result with board_write to the key ${key}; if you cannot do it, write why to ${errorKeyOf(key)}. Do that last, since you are then stopped.`;
  return before + after;
}

/** Models retry without a key. The same task for the same role, while its worker has not ended, is that worker. */
function sameAs(input: Input, context: Context, reach?: "also if ended"): string | undefined {
  const { tables, log, actor } = context;
  const role = requireRole(input.role, context).name;
  const isSame = (launch: launches.Launch): boolean =>
    launch.role === role &&
    launches.byId(tables, launch.parent)?.agent === actor.id &&
    (input.name === undefined || roster.nameOf(tables, launch.agent) === tidyName(input.name)) &&
    isBriefFor(input.task, log.content(launch.seq + 1)?.body);
  return (reach ? launches.recent(tables, RECENT_LAUNCHES) : launches.live(tables)).findLast(isSame)?.agent;
}

function requireRoom(parent: launches.Launch, { tables, settings }: DecisionContext): void {
  const { "swarm.depth": depth, "swarm.workers": workers } = settings();
  if (parent.depth >= depth)
    throw new PostbookError(
      "too_large",
      `Workers may stand ${depth} deep (swarm.depth), and you are at that limit.`,
      "Do this part yourself.",
    );
  if (launches.live(tables).filter(({ result_key }) => result_key).length < workers) return;
  throw new PostbookError(
    "too_large",
    `${workers} workers are live, which is the limit (swarm.workers).`,
    "Wait for a result, or stop a worker.",
  );
}

function dependenciesOf({ depends_on = [] }: Input, { tables }: Context): string[] {
  const keyOf = (given: string): string =>
    launches.latestOf(tables, roster.byName(tables, tidyName(given))?.id ?? "")?.result_key ?? given.trim();
  return [...new Set(depends_on.map(keyOf))];
}

/** A worker may depend on one that is dispatched later, so a cycle can form across several calls. */
function refuseCycle(route: string[], keys: string[], context: Context): void {
  for (const key of keys) {
    if (key === route[0]) {
      throw new PostbookError(
        "deadlock",
        `These would wait for each other: ${[...route, key].join(" → ")}.`,
        "Leave out one of the dependencies.",
      );
    }
    const producer = launches.live(context.tables).find(({ result_key, process }) => result_key === key && !process);
    refuseCycle([...route, key], producer?.depends_on ?? [], context);
  }
}
