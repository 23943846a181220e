import { describeReservation } from "../../operations/files/reservation-view.js";
import type { EventView } from "../../operations/log/event-view.js";
import type { Inspection } from "../../operations/log/inspect.js";
import type { LogPage } from "../../operations/log/log.js";
import type { Redaction } from "../../operations/log/redact.js";
import type { Verification } from "../../operations/log/verify.js";
import type { Restoration } from "../../store/restore.js";
import { renderAgent } from "./agents.js";
import { fileName } from "./changes.js";
import { renderMessage } from "./message.js";
import { accent, bold, dim, good } from "./style.js";
import { aligned, details } from "./table.js";
import { ago, clockTime, count, folder, joined, oneLine, wrapped } from "./words.js";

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
  file,
  history,
  history_truncated,
}: Inspection): string {
  if (file) {
    const now = file.changes.map(
      ({ agent, worktree, since }) => `  ${agent} has changed it in ${folder(worktree)}, ${ago(since)}`,
    );
    const heading = bold(history_truncated ? "Its latest events" : "Its story");
    return joined(
      "\n\n",
      joined("\n", bold(fileName(file.path)), ...now),
      joined("\n", heading, ...aligned([event, ...history].map(eventRow))),
    );
  }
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

export function renderVerification({ head, events, projections, passed_over = [], filtered }: Verification): string {
  const replayed = projections.length > 0 && `, and ${count(projections.length, "projection")} equal to a fresh replay`;
  return joined(
    "\n",
    joined("", `${good("Sound:")} ${count(events, "event")}`, replayed, "."),
    filtered && "It is a filtered export: each line is sound, and what lies between them is unknown.",
    ...passed_over.map(({ seq, type, fault }) => `Event ${seq} (${type}) is malformed: ${fault}.`),
    passed_over.length > 0 &&
      "A malformed event stays in the log and has no effect. `postbook export` shows what it holds.",
    `Head: ${head.seq}:${head.hash}`,
  );
}

export function renderRedaction({ seq, duplicate, out_of_reach, still_in = [] }: Redaction): string {
  return joined(
    "\n",
    `The text of event ${seq} ${duplicate ? "was already erased, and is in none" : "is erased from all"} of the store's files.`,
    still_in.length > 0 &&
      "These other copies of the log still hold it, or may. Delete each once you no longer need it:",
    ...still_in.map((path) => `  ${folder(path)}`),
    wrapped(`Postbook cannot reach ${out_of_reach.join(", ")}. If it was a secret, change it.`),
  );
}

export function renderRestoration({ head, set_aside, events_left_behind }: Restoration, isServing: boolean): string {
  const left =
    events_left_behind === null
      ? "may hold later events"
      : `holds ${count(events_left_behind, "event")} that this one lacks`;
  return joined(
    "\n",
    `Restored ${count(head.seq, "event")}. Running sessions go on with them.`,
    "One that joined after that cannot be written to until its next prompt or call.",
    set_aside && `The old store ${left}. It is now a home of its own: POSTBOOK_HOME=${folder(set_aside)} postbook log`,
    isServing && "The server refuses calls until you restart it: postbook serve --stop && postbook serve",
  );
}
