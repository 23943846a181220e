import type { ReservationList } from "../../operations/files/list-reservations.js";
import type { Released } from "../../operations/files/release.js";
import type { QueueEntryView } from "../../operations/files/reservation-view.js";
import type { Reserved } from "../../operations/files/reserve.js";
import { bold, dim, warning } from "./style.js";
import { aligned, table } from "./table.js";
import { ago, id, joined, until } from "./words.js";

export function renderReserved({ reservations, queued }: Reserved): string {
  if (queued) {
    const behind = queued.waiting_for.join(", ");
    return joined(
      "\n",
      `Queued for ${queued.paths.join(", ")}, behind ${behind}.`,
      ...queued.blocked_by.map(({ agent, path, reason, queued: isQueued }) =>
        dim(joined(": ", `  ${agent} ${isQueued ? "has queued for" : "holds"} ${path}`, reason)),
      ),
      `Mail tells you when it is your turn: postbook wait --request ${id(queued.id)}`,
    );
  }
  const rows = reservations.map((held) => [`  ${id(held.id)}`, held.path, dim(until(held.expires_at))]);
  return joined("\n", "Reserved:", ...aligned(rows));
}

export function renderReleased({ released, dequeued = [], granted = [] }: Released): string {
  return (
    joined(
      "\n",
      ...released.map(({ path, holder }) => `Released ${path} ${dim(`(${holder})`)}`),
      ...dequeued.map(({ paths }) => `Left the queue for ${paths.join(", ")}`),
      ...granted.map(({ agent, paths }) => `${bold(agent)} now holds ${paths.join(", ")}`),
    ) || "Nothing to release."
  );
}

function reservationRow(
  held: ReservationList["reservations"][number],
  label: (repo: string | null, path: string) => string,
): string[] {
  const state = held.abandoned ? warning("holder gone") : until(held.expires_at);
  return [
    id(held.id),
    held.path_here ?? label(held.repo, held.path),
    bold(held.holder),
    joined(", ", held.shared && "shared", state),
    held.reason ?? "",
  ];
}

function turnRow(turn: QueueEntryView, label: (repo: string | null, path: string) => string): string[] {
  const waiting = `behind ${turn.waiting_for.join(", ")}`;
  return [id(turn.id), label(turn.repo, turn.paths.join(", ")), bold(turn.agent), waiting, dim(ago(turn.queued_at))];
}

export function renderReservations({ reservations, queue }: ReservationList): string {
  if (reservations.length + queue.length === 0) return "Nothing is reserved.";
  const isMixed = new Set([...reservations, ...queue].map(({ repo }) => repo)).size > 1;
  const label = (repo: string | null, path: string): string => (isMixed ? `${repo}: ${path}` : path);
  return joined(
    "\n\n",
    table(
      ["ID", "PATH", "HOLDER", "STATE", "REASON"],
      reservations.map((held) => reservationRow(held, label)),
    ).join("\n"),
    queue.length > 0 && joined("\n", bold("Queue"), ...aligned(queue.map((turn) => turnRow(turn, label)))),
  );
}
