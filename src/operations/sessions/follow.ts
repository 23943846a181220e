import type { Draft } from "../../events/event.js";
import * as roster from "../../projections/roster.js";
import { moveHere, repositoryHere } from "../agents/placement.js";
import { internal } from "../operation.js";

/** Keeps the caller's branch and worktree current. A visit to another repository moves nobody. */
export const follow = internal("follow", (_input: undefined, context): Draft[] => {
  const { tables, actor } = context;
  const here = repositoryHere(context);
  return here && here === roster.byId(tables, actor.id)?.repository ? moveHere(actor.id, context) : [];
});
