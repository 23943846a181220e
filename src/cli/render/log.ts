import { describeReservation } from "../../operations/files/reservation-view.js";
import type { EventView } from "../../operations/log/event-view.js";
import type { Inspection } from "../../operations/log/inspect.js";
import type { LogPage } from "../../operations/log/log.js";
import type { Redaction } from "../../operations/log/redact.js";
import type { Verification } from "../../operations/log/verify.js";
import { renderAgent } from "./agents.js";
import { renderMessage } from "./message.js";
import { accent, bold, dim, good } from "./style.js";
import { aligned, details } from "./table.js";
import { clockTime, count, joined, oneLine, wrapped } from "./words.js";

function eventRow({ seq, time, actor_name, type, summary }: EventView): string[] {
  return [dim(String(seq)), dim(clockTime(time)), bold(actor_name), accent(type), summary];
}

export function renderEventLine(event: EventView): string {
  return oneLine(eventRow(event).join("  "));
}

export function renderLog({ events, more, position }: LogPage, isForwards: boolean): string {
  if (events.length === 0) return "No events match.";
  return joined(
    "\n",
    more && !isForwards && dim("Earlier events match too; raise --limit, or start with --after 0."),
    ...aligned(events.map(eventRow)),
    more && isForwards && dim(`Continue with --after ${position}.`),
  );
}

export function renderInspection({
  event,
  message,
  agent,
  reservation,
  history,
  history_truncated,
}: Inspection): string {
  const stored = details({
    id: event.id,
    time: event.time,
    actor: event.actor_name,
    session: event.session,
    "retry key": event.retry_key,
    data: JSON.stringify(event.data),
    content: !message && event.content !== undefined && (event.content ? JSON.stringify(event.content) : "erased"),
    digest: event.content_digest,
    hash: event.hash,
  });
  return joined(
    "\n\n",
    message && renderMessage(message),
    agent && renderAgent({ agent }),
    reservation !== undefined &&
      (reservation ? `${describeReservation(reservation, Date.now())}.` : "This reservation has ended."),
    `${bold(`Event ${event.seq}: ${event.type}`)} ${dim(`version ${event.version}`)}\n${stored}`,
    history.length > 0 &&
      joined("\n", bold(history_truncated ? "Its latest events" : "Its story"), ...aligned(history.map(eventRow))),
  );
}

export function renderVerification({ head, events, projections, filtered }: Verification): string {
  const replayed = projections.length > 0 && `, and ${count(projections.length, "projection")} equal to a fresh replay`;
  return joined(
    "\n",
    joined("", `${good("Sound:")} ${count(events, "event")}`, replayed, "."),
    filtered && "It is a filtered export: each line is sound, and what lies between them is unknown.",
    `Head: ${head.seq}:${head.hash}`,
  );
}

export function renderRedaction({ seq, duplicate, out_of_reach }: Redaction): string {
  return joined(
    "\n",
    `The text of event ${seq} ${duplicate ? "was already erased, and is in none" : "is erased from all"} of the store's files.`,
    wrapped(`Postbook cannot reach ${out_of_reach.join(", ")}. If it was a secret, change it.`),
  );
}
