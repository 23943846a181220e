import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import { moveHere, repositoryHere } from "../agents/placement.js";
import type { Context } from "../context.js";
import { internal } from "../operation.js";

export function isInOwnRepository(context: Context): boolean {
  const here = repositoryHere(context);
  return here !== undefined && here === roster.fieldOf(context.tables, context.actor.id, "repository");
}

/** Keeps the caller's branch and worktree current. A visit to another repository moves nobody, unless it is the client's project. */
export const follow = internal("follow", ({ isProject }: { isProject: boolean }, context): Draft[] =>
  isProject || isInOwnRepository(context) ? moveHere(context.actor.id, context) : [],
);
