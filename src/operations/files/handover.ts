import { PostbookError, quoted } from "../../errors.js";
import type { MessageSent } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { comparisonOf } from "../../globs/comparison.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import type { Context } from "../context.js";
import { firstCommonPath } from "./frames.js";
import { extended } from "./grants.js";
import { select } from "./selection.js";

/** A reservation that would stay behind although it overlaps one that moves, which would give a file two holders. */
function entangled(
  moving: reservations.Reservation[],
  held: reservations.Reservation[],
  context: Context,
): reservations.Reservation | undefined {
  const comparison = comparisonOf(context);
  const excludes = (kept: reservations.Reservation, reservation: reservations.Reservation): boolean => {
    comparison.budget.spend(1);
    if (kept.shared && reservation.shared) return false;
    const [ours, theirs] = [
      { ...reservation, ignores_case: context.place?.ignoresCase, patterns: [reservation] },
      { ...kept, patterns: [kept] },
    ];
    return firstCommonPath(ours, theirs, context) !== undefined;
  };
  const isMoving = new Set(moving);
  return held.find((kept) => !isMoving.has(kept) && moving.some((reservation) => excludes(kept, reservation)));
}

/** The caller's reservations that a handoff is to list. */
export function offeredReservations(typed: string[], context: Context): NonNullable<MessageSent["reservations"]> {
  const held = reservations.heldBy(context.tables, context.actor.id);
  const chosen = typed.flatMap((text) => {
    const selected = select(text, held, context);
    if (selected.length > 0) return selected;
    throw new PostbookError(
      "not_found",
      `You hold no reservation on ${quoted(text)}, so nothing was sent.`,
      "`postbook reservations` (list_reservations) shows what you hold.",
    );
  });
  const moving = [...new Set(chosen)];
  const kept = entangled(moving, held, context);
  if (!kept) return moving.map(({ id, path }) => ({ id, path }));
  throw new PostbookError(
    "reserved",
    `You would keep ${kept.path}, which overlaps what you hand over, so nothing was sent.`,
    "List it too, or release it first.",
  );
}

/** Moves to the caller what the sender still holds of the reservations that its handoff lists. */
export function takeOverReservations(sender: string, offered: MessageSent["reservations"], context: Context): Draft[] {
  const { tables, actor, now } = context;
  if (!offered || sender === actor.id) return [];
  const held = reservations.heldBy(tables, sender);
  const ids = new Set(offered.map(({ id }) => id));
  const moving = held.filter(({ id, expires_at }) => Date.parse(expires_at) > now && ids.has(id));
  // What the sender has reserved since must not keep the caller from accepting.
  const isFree = comparisonOf(context).budget.attempt(() => !entangled(moving, held, context));
  return isFree ? moveReservations(moving, roster.byId(tables, actor.id) as roster.Agent, context) : [];
}

/** A reservation goes to its new holder's worktree, if that belongs to the same repository. */
export function moveReservations(held: reservations.Reservation[], heir: roster.Agent, { now }: Context): Draft[] {
  return held.map((reservation) => ({
    type: "reservation.moved",
    data: {
      from: reservation.agent,
      agent: heir.id,
      worktree: (heir.repository === reservation.repository && heir.worktree) || reservation.worktree,
      path: reservation.path,
      ...extended(reservation, now),
    },
  }));
}
