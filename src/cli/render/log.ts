import type { EventView } from "../../operations/log/event-view.js";
import type { Inspection } from "../../operations/log/inspect.js";
import type { LogPage } from "../../operations/log/log.js";
import type { Verification } from "../../operations/log/verify.js";
import { renderAgent } from "./agents.js";
import { renderMessage } from "./message.js";
import { accent, bold, dim, good } from "./style.js";
import { aligned, details } from "./table.js";
import { clockTime, count, joined, oneLine } from "./words.js";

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

export function renderInspection({ event, message, agent, history }: Inspection): string {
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
    `${bold(`Event ${event.seq}: ${event.type}`)} ${dim(`version ${event.version}`)}\n${stored}`,
    history.length > 0 && joined("\n", bold("Afterwards"), ...aligned(history.map(eventRow))),
  );
}

export function renderVerification({ head, projections }: Verification): string {
  return joined(
    "\n",
    `${good("Sound:")} ${count(head.seq, "event")}, and ${count(projections.length, "projection")} equal to a fresh replay.`,
    `Head: ${head.seq}:${head.hash}`,
  );
}
