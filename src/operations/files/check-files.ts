import type { GuardVerdict } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import type { Place } from "../../machine/place.js";
import { normalize } from "../../normalize.js";
import * as repositories from "../../projections/repositories.js";
import type * as reservations from "../../projections/reservations.js";
import { ensureRepository } from "../agents/placement.js";
import type { Context } from "../context.js";
import { FLAG, TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { isAbandoned } from "./conflicts.js";
import { covering } from "./covering.js";
import { rootHere } from "./frames.js";
import { type ReservationView, reservationView } from "./reservation-view.js";

export interface Trespass {
  file: string;
  reservation: ReservationView;
  /** False where it only deserves a warning: the reservation is held in another worktree, or the director is asking. */
  stops: boolean;
}

export interface FileCheck {
  verdict: "clear" | "warned" | "refused" | "overridden";
  /** Those that stop come first. */
  trespasses: Trespass[];
}

/** Judges files, given from the worktree's root, against other agents' exclusive reservations. */
function trespassesOn(files: string[], context: Context): Trespass[] {
  const { tables, actor, now } = context;
  const guards = (reservation: reservations.Reservation): boolean =>
    reservation.agent !== actor.id && !reservation.shared && Date.parse(reservation.expires_at) > now;
  // Many files may lie under one reservation.
  const views = new Map<reservations.Reservation, ReservationView | undefined>();
  const composed = files.map((file) => normalize(file, "NFC"));
  return covering(composed, rootHere(context), context)
    .flatMap(({ file, held, isHere }) => {
      if (!views.has(held))
        views.set(held, guards(held) && !isAbandoned(held, context) ? reservationView(held, context) : undefined);
      const reservation = views.get(held);
      const stops = actor.kind !== "director" && (isHere || repositories.isStrict(tables, held.repository));
      return reservation ? { file, reservation, stops } : [];
    })
    .sort((left, right) => Number(right.stops) - Number(left.stops));
}

export const checkFiles = command({
  name: "check_files",
  description: "Judge a commit or an edit against other agents' reservations, and log a refusal or an override.",
  access: "anyone",
  openTo: ["session"],
  fields: {
    files: { type: "array", items: TEXT, maxItems: LIMITS.checkedFiles },
    via: { type: "string", enum: ["commit", "edit"] },
    override: FLAG,
  },
  required: ["files", "via"],
  usesPlace: () => "any",
  settles: true,
  isMostlyIdle: true,
  worksWhileLocked: true,

  decide({ files, via, override }, context): Draft[] {
    const stopping = trespassesOn(files, context).filter(({ stops }) => stops);
    if (stopping.length === 0) return [];
    const place = context.place as Place;
    const { id: repository, drafts } = ensureRepository(place, context);
    const data: GuardVerdict = {
      via,
      repository,
      worktree: place.worktree,
      files: stopping
        .slice(0, LIMITS.reservedPaths)
        .map(({ file, reservation }) => ({ path: file, reservation: reservation.id })),
    };
    return [...drafts, { type: override ? "guard.overridden" : "guard.refused", data }];
  },

  result(_events, { files, override }, context): FileCheck {
    const trespasses = trespassesOn(files, context);
    if (trespasses[0]?.stops) return { verdict: override ? "overridden" : "refused", trespasses };
    return { verdict: trespasses.length > 0 ? "warned" : "clear", trespasses };
  },
});
