import { PostbookError, quoted } from "../../errors.js";
import type { MessageSent } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import type { Context } from "../context.js";
import { extended } from "./leases.js";
import { commonPath } from "./patterns.js";
import { select } from "./selection.js";

/** A lease that would stay behind although it overlaps one that moves, which would give a file two holders. */
function entangled(moving: reservations.Lease[], held: reservations.Lease[]): reservations.Lease | undefined {
  const excludes = (kept: reservations.Lease, lease: reservations.Lease): boolean =>
    kept.repository === lease.repository && !(kept.shared && lease.shared) && commonPath(kept, lease) !== undefined;
  return held.find((kept) => !moving.includes(kept) && moving.some((lease) => excludes(kept, lease)));
}

/** The caller's leases that a handoff is to list. */
export function offeredLeases(typed: string[], context: Context): NonNullable<MessageSent["reservations"]> {
  const held = reservations.heldBy(context.tables, context.actor.id);
  const chosen = typed.flatMap((text) => {
    const leases = select(text, held, context);
    if (leases.length > 0) return leases;
    throw new PostbookError(
      "not_found",
      `You hold no reservation on ${quoted(text)}, so nothing was sent.`,
      "`postbook reservations` (list_reservations) shows what you hold.",
    );
  });
  const kept = entangled(chosen, held);
  if (!kept) return [...new Set(chosen)].map(({ id, path }) => ({ id, path }));
  throw new PostbookError(
    "reserved",
    `You would keep ${kept.path}, which overlaps what you hand over, so nothing was sent.`,
    "List it too, or release it first.",
  );
}

/** Moves to the caller what the sender still holds of the leases that its handoff lists. */
export function takeOverLeases(sender: string, offered: MessageSent["reservations"], context: Context): Draft[] {
  const { tables, actor, now } = context;
  if (!offered || sender === actor.id) return [];
  const held = reservations.heldBy(tables, sender);
  const moving = held.filter(
    (lease) => Date.parse(lease.expires_at) > now && offered.some(({ id }) => id === lease.id),
  );
  return entangled(moving, held) ? [] : moveLeases(moving, roster.byId(tables, actor.id) as roster.Agent, context);
}

/** A lease goes to its new holder's worktree, if that belongs to the same repository. */
export function moveLeases(leases: reservations.Lease[], heir: roster.Agent, { now }: Context): Draft[] {
  return leases.map((lease) => ({
    type: "reservation.moved",
    data: {
      from: lease.agent,
      agent: heir.id,
      worktree: (heir.repository === lease.repository && heir.worktree) || lease.worktree,
      path: lease.path,
      ...extended(lease, now),
    },
  }));
}
