import { register } from "../operations/agents/register.js";
import type { Actor } from "../operations/context.js";
import { renew } from "../operations/files/grants.js";
import type { Access } from "../operations/operation.js";
import { follow, isInOwnRepository } from "../operations/sessions/follow.js";
import { join } from "../operations/sessions/join.js";
import { TERMINAL } from "../operations/sessions/seat.js";
import { awaitsConfirmation, confirm, loseTurn } from "../operations/wake/outcomes.js";
import { regainWork } from "../operations/work/takers.js";
import * as needs from "../projections/needs.js";
import * as reservations from "../projections/reservations.js";
import * as roster from "../projections/roster.js";
import type * as sessions from "../projections/sessions.js";
import type { Caller } from "./caller.js";
import { SYSTEM_ACTOR } from "./caller.js";
import { boundSession, identify, requireSameCaller } from "./identify.js";
import type { Admitted, Patience, Runtime } from "./runtime.js";
import { type Remembered, stand } from "./standing.js";
import type { Surveyed } from "./survey.js";

export interface Admission {
  caller: Caller;
  as?: string | undefined;
  access: Access;
  usesPlace?: "current" | "any" | undefined;
  surveys?: Surveyed | undefined;
  isPassive?: boolean | undefined;
  /** A look at the past changes nothing, and neither does a GET. */
  leavesNoTrace?: boolean;
  patience?: Patience | undefined;
}

/** Finds out who is calling and where, registers them if they are new, and notes that they were seen. */
export async function admit(runtime: Runtime, admission: Admission): Promise<Admitted> {
  const { as, usesPlace, isPassive, leavesNoTrace, patience } = admission;
  const { actor, caller, due, remembered, checkCaller } = await recognise(runtime, admission);
  // Someone who acts as an agent from elsewhere does not show where the agent is.
  const speaksForPlace = actor.kind === "agent" && !isPassive && (as === undefined || caller.surface === "library");
  const mayHaveMoved = speaksForPlace && (due.move || (due.heartbeat && caller.surface === "mcp" && !caller.proven));
  const freshness = mayHaveMoved ? "current" : usesPlace;
  const standing =
    freshness && (await stand(runtime, { ...remembered, caller, freshness, surveys: admission.surveys }));
  const admitted: Admitted = { actor, caller, patience, ...standing };

  if (due.heartbeat && (caller.proven || !leavesNoTrace)) await runtime.presence.heartbeat(actor.id);
  if (leavesNoTrace) return { ...admitted, checkCaller };
  // A visit to another repository, such as a submodule, moves nobody.
  const hasMoved = due.move && speaksForPlace && (await runtime.query(admitted, isInOwnRepository));
  const worktree = hasMoved ? admitted.place?.worktree : remembered.sessionWorktree;
  if (actor.session && (due.activity || hasMoved))
    await runtime.presence.noteActivity(actor.session, {
      ...caller.activity,
      ...(hasMoved && worktree && { worktree }),
    });
  if (speaksForPlace && freshness === "current" && (worktree ?? admitted.place?.worktree) === admitted.place?.worktree)
    await runtime.apply(follow, { isProject: caller.project === "named" }, admitted);
  if (due.reservations || due.notices) await runtime.settle(patience);
  if (due.reservations && !isPassive) await runtime.apply(renew, undefined, admitted);
  const state = caller.activity?.state;
  if (due.confirmation && !isPassive)
    await runtime.apply(confirm, { reportsState: !!state && state !== "answered" }, admitted);
  if (state === "failed") await runtime.apply(loseTurn, undefined, admitted);
  return { ...admitted, checkCaller };
}

interface Recognised {
  actor: Actor;
  /** With the key that its session is known by, which a sandboxed shell cannot work out. */
  caller: Caller;
  due: Record<"heartbeat" | "activity" | "move" | "reservations" | "notices" | "confirmation", boolean>;
  remembered: Remembered;
  checkCaller(): void;
}

async function recognise(runtime: Runtime, admission: Admission): Promise<Recognised> {
  const { store, presence } = runtime;
  const { tables } = store;
  const { as, access, usesPlace } = admission;
  const question = { caller: admission.caller, as, access, tables, presence };
  for (;;) {
    const found = await store.read((): Recognised | { caller: Caller; step: "must_join" | "must_register" } => {
      const session = boundSession(question);
      const actor = identify(question, session);
      const caller = withKnownKey(admission.caller, session);
      if (typeof actor === "string") return { caller, step: actor };
      const heartbeat = actor.kind !== "unnamed" && presence.isHeartbeatDue(actor.id);
      const needsPlace = usesPlace || heartbeat || caller.checkout;
      const sessionWorktree = session && needsPlace ? presence.activityOf(session.id).worktree : undefined;
      const due = {
        heartbeat,
        activity: !!actor.session && !!caller.activity && presence.isNews(actor.session, caller.activity),
        move: !!session && caller.checkout !== undefined && caller.checkout !== sessionWorktree,
        reservations: reservations.needsAttention(tables, actor.id, store.now()),
        notices: actor.kind === "director" && needs.openNotices(tables).length > 0,
        confirmation: awaitsConfirmation({ tables, actor }),
      };
      const agentWorktree = usesPlace && roster.fieldOf(tables, actor.id, "worktree");
      const remembered = { agentWorktree, sessionWorktree, isHooked: !!session?.is_hooked };
      const checkCaller = (): void => {
        // An operation about the session itself expects to find it changed.
        if (access !== "session") requireSameCaller(actor, session?.agent ?? actor.id, tables);
      };
      return { actor, caller, due, remembered, checkCaller };
    });
    if (!("step" in found)) return found;

    const { caller } = found;
    const admitted = {
      actor: SYSTEM_ACTOR,
      caller,
      place: await runtime.locate(caller.cwd ?? process.cwd(), "current"),
    };
    if (found.step === "must_register") {
      await runtime.apply(register, { name: caller.fixedName as string }, admitted);
    } else {
      await runtime.settle();
      await runtime.apply(join, undefined, admitted);
      // An agent that is back has its work again before it hears anything.
      await runtime.apply(regainWork, undefined, admitted);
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
