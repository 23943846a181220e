import { register } from "../operations/agents/register.js";
import type { Actor, Place } from "../operations/context.js";
import { renew } from "../operations/files/leases.js";
import type { Access } from "../operations/operation.js";
import { follow } from "../operations/sessions/follow.js";
import { join } from "../operations/sessions/join.js";
import { TERMINAL } from "../operations/sessions/seat.js";
import { awaitsConfirmation, confirm } from "../operations/wake/claim.js";
import * as reservations from "../projections/reservations.js";
import * as roster from "../projections/roster.js";
import type * as sessions from "../projections/sessions.js";
import { SYSTEM_ACTOR } from "./actors.js";
import type { Caller } from "./caller.js";
import { boundSession, identify } from "./identify.js";
import type { Runtime, Scope } from "./runtime.js";
import { survey } from "./survey.js";

/** Where a caller stands who has come over HTTP and has no worktree. The server's own folder is none of its business. */
const NOWHERE: Place = {
  cwd: "/remote",
  worktree: "/remote",
  branch: null,
  head: null,
  repositoryName: "remote",
  aliases: ["folder:remote"],
};

export interface Admission {
  caller: Caller;
  as?: string | undefined;
  access: Access;
  usesPlace?: "current" | "any" | undefined;
  surveys?: Parameters<typeof survey>[0] | undefined;
  isPassive?: boolean | undefined;
  /** A look at the past changes nothing, and neither does a GET. */
  leavesNoTrace?: boolean;
}

/** Finds out who is calling and where, registers them if they are new, and notes that they were seen. */
export async function admit(runtime: Runtime, admission: Admission): Promise<Scope> {
  const { as, usesPlace, surveys, isPassive } = admission;
  const { actor, caller, due, worktree } = await recognise(runtime, admission);
  // Someone who acts as an agent from elsewhere does not show where the agent is.
  const speaksForPlace = actor.kind === "agent" && !isPassive && (as === undefined || caller.surface === "library");
  const freshness =
    speaksForPlace && due.heartbeat && caller.surface === "mcp" && !caller.proven ? "current" : usesPlace;
  const folder = caller.cwd ?? worktree ?? (caller.proven ? undefined : process.cwd());
  const place =
    freshness && (folder === undefined || caller.isElsewhere ? NOWHERE : await runtime.locate(folder, freshness));
  const found = place && surveys && (await survey(surveys, place, (folder) => runtime.locate(folder, "current")));
  const scope = { actor, caller, place, survey: found };

  if (due.heartbeat && (caller.proven || !admission.leavesNoTrace)) await runtime.presence.heartbeat(actor.id);
  if (admission.leavesNoTrace) return scope;
  if (due.activity && actor.session && caller.activity)
    await runtime.presence.noteActivity(actor.session, caller.activity);
  if (speaksForPlace && freshness === "current") await runtime.apply(follow, undefined, scope);
  if (due.leases) await runtime.settle();
  if (due.leases && !isPassive) await runtime.apply(renew, undefined, scope);
  if (due.confirmation && !isPassive) await runtime.apply(confirm, undefined, scope);
  return scope;
}

interface Recognised {
  actor: Actor;
  /** With the key that its session is known by, which a sandboxed shell cannot work out. */
  caller: Caller;
  due: { heartbeat: boolean; activity: boolean; leases: boolean; confirmation: boolean };
  worktree: string | null | undefined;
}

async function recognise(runtime: Runtime, admission: Admission): Promise<Recognised> {
  const { store, presence } = runtime;
  const { tables } = store;
  const { as, access, usesPlace } = admission;
  for (;;) {
    const found = await store.read((): Recognised | { caller: Caller; step: "must_join" | "must_register" } => {
      const question = { caller: admission.caller, as, access, tables, presence };
      const session = boundSession(question);
      const actor = identify(question, session);
      const caller = withKnownKey(admission.caller, session);
      if (typeof actor === "string") return { caller, step: actor };
      const due = {
        heartbeat: actor.kind !== "unnamed" && presence.isHeartbeatDue(actor.id),
        activity: !!actor.session && !!caller.activity && presence.isNews(actor.session, caller.activity),
        leases: reservations.needsAttention(tables, actor.id, store.now()),
        confirmation: awaitsConfirmation({ tables, actor }),
      };
      return { actor, caller, due, worktree: usesPlace && roster.fieldOf(tables, actor.id, "worktree") };
    });
    if (!("step" in found)) return found;

    const { caller } = found;
    const scope = { actor: SYSTEM_ACTOR, caller, place: await runtime.locate(caller.cwd ?? process.cwd(), "current") };
    if (found.step === "must_register") {
      await runtime.apply(register, { name: caller.fixedName as string }, scope);
    } else {
      await runtime.settle();
      await runtime.apply(join, undefined, scope);
    }
  }
}

/** A script's claim is its own, even inside another script. A harness's shell speaks for the whole session. */
function withKnownKey(caller: Caller, bound: sessions.Session | undefined): Caller {
  const { session } = caller;
  return session && bound && session.harness !== TERMINAL
    ? { ...caller, session: { ...session, key: bound.key } }
    : caller;
}
