import { PostbookError, quoted } from "../../errors.js";
import { ENGINES, type LaunchRequested } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import type { Place } from "../../machine/place.js";
import * as directions from "../../projections/directions.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import type { Slot } from "../../projections/teams.js";
import { refuseRetired } from "../agents/names.js";
import { ensureRepository, rememberedPlace } from "../agents/placement.js";
import type { Context, DecisionContext } from "../context.js";
import { post } from "../mail/post.js";
import { vouchedRequest } from "./voucher.js";

export const ENGINE = { type: "string", enum: ENGINES } as const;

export type LaunchOrder = Omit<LaunchRequested, "cwd" | "scope" | "has_task" | "depth" | "voucher"> & {
  depth?: number;
  scope?: string;
  place: Place;
  command?: string[] | undefined;
  task?: string | undefined;
};

export function requireFolder(cwd: string | undefined, { place, survey }: DecisionContext): Place {
  const found = cwd === undefined ? place : survey?.folders.get(cwd);
  if (found) return found;
  throw new PostbookError(
    "not_found",
    `${quoted(cwd ?? "")} is not a folder.`,
    "Give one that exists on the server's machine.",
  );
}

/** For a slot that has a folder. */
export function placeOfSlot({ agent, repository, folder }: Slot, context: Context): Place {
  const branch = roster.byId(context.tables, agent)?.branch ?? null;
  return rememberedPlace({ repository, worktree: folder as string, branch }, context);
}

/** A session that only guessed at the name gives way to the agent's own conversation. */
export function isRunning(agent: string, { tables }: Context, { countsGuesses = true } = {}): boolean {
  return (
    !!launches.liveOf(tables, agent) || sessions.openOf(tables, agent).some(({ guess }) => countsGuesses || !guess)
  );
}

/** The log is how anyone asks the server for a process. The task follows the request as mail, so it is never lost or typed. */
export function requestLaunch(
  { place, command, task, ...order }: LaunchOrder,
  context: DecisionContext,
  decided: Draft[] = [],
): Draft[] {
  const { tables } = context;
  const agent = roster.byId(tables, order.agent);
  refuseRetired(order.agent, tables);
  if (agent?.is_external) {
    throw new PostbookError(
      "name_taken",
      `${agent.name} is an external actor, and acts only through its token.`,
      "Choose another name.",
    );
  }
  if (isRunning(order.agent, context, { countsGuesses: !order.conversation })) {
    throw new PostbookError(
      "name_taken",
      `${agent?.name} is running already.`,
      `Choose another name, or run \`postbook stop ${agent?.name}\` first.`,
    );
  }
  const { id: repository, drafts } = ensureRepository(place, context, decided);
  const direction = directions.inWorktree(tables, place.worktree);
  const scope = direction ? `direction:${direction.id}` : `repo:${repository}`;
  return [
    ...drafts,
    { type: "agent.moved", data: { agent: order.agent, repository, worktree: place.worktree, branch: place.branch } },
    vouchedRequest(
      {
        data: { depth: 0, scope, ...order, cwd: place.cwd, has_task: Boolean(task) },
        command: command?.length ? command : undefined,
      },
      context,
    ),
    ...(task
      ? post(
          { to: { recipients: [order.agent] }, type: "note", content: { subject: "Your task", body: task } },
          context,
        )
      : []),
  ];
}
