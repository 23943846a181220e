import { register } from "../operations/agents/register.js";
import type { Actor } from "../operations/context.js";
import { renew } from "../operations/files/leases.js";
import type { Access } from "../operations/operation.js";
import { follow } from "../operations/sessions/follow.js";
import { join } from "../operations/sessions/join.js";
import * as reservations from "../projections/reservations.js";
import * as roster from "../projections/roster.js";
import type { Caller } from "./caller.js";
import { identify } from "./identify.js";
import { type Runtime, type Scope, SYSTEM_ACTOR } from "./runtime.js";
import { survey } from "./survey.js";

export interface Admission {
  caller: Caller;
  as?: string | undefined;
  access: Access;
  usesPlace?: "current" | "any" | undefined;
  surveys?: Parameters<typeof survey>[0] | undefined;
  isPassive?: boolean | undefined;
}

/** Finds out who is calling and where, registers them if they are new, and notes that they were seen. */
export async function admit(runtime: Runtime, admission: Admission): Promise<Scope> {
  const { caller, as, usesPlace, surveys, isPassive } = admission;
  const { actor, isHeartbeatDue, areLeasesDue, worktree } = await recognise(runtime, admission);
  // Someone who acts as an agent from elsewhere does not show where the agent is.
  const speaksForPlace = actor.kind === "agent" && (as === undefined || caller.surface === "library");
  const freshness = speaksForPlace && isHeartbeatDue && caller.surface === "mcp" ? "current" : usesPlace;
  const place = freshness && (await runtime.locate(caller.cwd ?? worktree ?? process.cwd(), freshness));
  const found = place && surveys && (await survey(surveys, place, (folder) => runtime.locate(folder, "current")));
  const scope = { actor, caller, place, survey: found };

  if (isHeartbeatDue) await runtime.presence.heartbeat(actor.id);
  if (speaksForPlace && freshness === "current") await runtime.apply(follow, undefined, scope);
  if (areLeasesDue) await runtime.settle();
  if (areLeasesDue && !isPassive) await runtime.apply(renew, undefined, scope);
  return scope;
}

interface Recognised {
  actor: Actor;
  isHeartbeatDue: boolean;
  areLeasesDue: boolean;
  worktree: string | null | undefined;
}

async function recognise(runtime: Runtime, { caller, as, access, usesPlace }: Admission): Promise<Recognised> {
  const { store, presence } = runtime;
  const { tables } = store;
  for (;;) {
    const found = await store.read(() => {
      const actor = identify({ caller, as, access, tables, presence });
      if (typeof actor === "string") return actor;
      const isHeartbeatDue = actor.kind !== "unnamed" && presence.isHeartbeatDue(actor.id);
      const now = runtime.clock();
      const areLeasesDue = reservations.needsAttention(tables, actor.id, now);
      return { actor, isHeartbeatDue, areLeasesDue, worktree: usesPlace && roster.byId(tables, actor.id)?.worktree };
    });
    if (typeof found !== "string") return found;

    const scope = { actor: SYSTEM_ACTOR, caller, place: await runtime.locate(caller.cwd ?? process.cwd(), "current") };
    if (found === "must_register") {
      await runtime.apply(register, { name: caller.fixedName as string }, scope);
    } else {
      await runtime.settle();
      await runtime.apply(join, undefined, scope);
    }
  }
}
