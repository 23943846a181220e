import { PostbookError, quoted } from "../../errors.js";
import type { LoggedEvent } from "../../events/event.js";
import * as lookups from "../../projections/lookups.js";
import * as roster from "../../projections/roster.js";
import { tidyName } from "../agents/names.js";
import type { Context } from "../context.js";
import { findMessages, tidyId } from "../mail/message.js";
import { maySee } from "./event-view.js";

/** The reservation with this id among those that an event grants. */
export function reservationIn(event: LoggedEvent, raw: string): { id: string; path: string } | undefined {
  const ending = tidyId(raw);
  return event.type === "reservation.granted" && ending
    ? event.data.leases.find(({ id }) => id.endsWith(ending))
    : undefined;
}

/** By a message's, an event's or a reservation's id, by position, or by an agent's name. */
export function findEvent(raw: string, context: Context): LoggedEvent | undefined {
  const { tables, log } = context;
  const id = tidyId(raw);
  const seq = /^\s*#?\d+\s*$/.test(raw) ? Number(raw.replace("#", "")) : roster.byName(tables, tidyName(raw))?.seq;
  const event = findMessages(raw, context)[0] ?? log.at(seq ?? 0) ?? (id && lookups.withIdEnding(tables, log, id)[0]);
  return event && maySee(event, context) ? event : undefined;
}

export function requireEvent(raw: string, context: Context, others = ""): LoggedEvent {
  const event = findEvent(raw, context);
  if (event) return event;
  throw new PostbookError(
    "not_found",
    `Nothing that you can read is known as ${quoted(raw)}.`,
    `Give an id or its last 8 characters, a position from \`postbook log\`, ${others}or an agent's name.`,
  );
}
