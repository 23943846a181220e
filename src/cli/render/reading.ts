import { errorKeyOf } from "../../operations/board/awaited-keys.js";
import type { Acknowledgement } from "../../operations/mail/ack.js";
import type { Inbox } from "../../operations/mail/inbox.js";
import type { MessageHeader } from "../../operations/mail/message-view.js";
import type { PendingView } from "../../operations/mail/pending-view.js";
import type { Reading } from "../../operations/mail/read.js";
import type { BoardHit, Found } from "../../operations/mail/search.js";
import type { Waited } from "../../operations/mail/wait.js";
import { OBSTACLES } from "../../operations/wake/obstacle-words.js";
import { DOT, headerLine, renderMessage } from "./message.js";
import { bold, dim, warning } from "./style.js";
import { aligned } from "./table.js";
import { ago, count, id, joined, oneLine } from "./words.js";

function pendingRow({ id: workId, type, from, to, status, stale, sender_waiting, subject }: PendingView): string[] {
  const state = joined(", ", stale ? warning("stale") : status, sender_waiting && warning(`${from} is waiting`));
  return [id(workId), type, `${from} → ${to}`, state, subject];
}

function headerLines(header: MessageHeader): string {
  return joined("\n", headerLine(header), header.subject && `    ${oneLine(header.subject)}`);
}

export function renderInbox(inbox: Inbox, view: { all?: boolean; unacked?: boolean }): string {
  const { messages, pending, pending_omitted, pending_cursor, offered, unread, next_cursor } = inbox;
  const flag = view.all ? " --all" : view.unacked ? " --unacked" : "";
  const none = view.all ? "No mail." : view.unacked ? "No unacknowledged mail." : "No unread mail.";
  return joined(
    "\n\n",
    ...messages.map((message) => renderMessage(message)),
    messages.length === 0 && none,
    pending.length > 0 &&
      joined(
        "\n",
        bold("Open work"),
        ...aligned(pending.map(pendingRow)),
        pending_omitted && dim(`and ${pending_omitted} more; raise --limit, or add --cursor=${pending_cursor}`),
      ),
    offered &&
      joined(
        "\n",
        `${bold("On offer")} ${dim("· postbook take")}`,
        ...aligned(offered.map((each) => [id(each.id), each.type, each.from, each.subject])),
      ),
    dim(
      joined(
        " ",
        unread > 0 && `${unread} unread.`,
        next_cursor && `Next page: postbook inbox${flag} --cursor=${next_cursor}`,
      ),
    ),
  );
}

export function renderReading({ messages }: Reading): string {
  return messages
    .map((message, index) => renderMessage(message, message.subject !== messages[index - 1]?.subject))
    .join("\n\n");
}

export function renderAcknowledgement({ acked, hint, work, unseen }: Acknowledgement): string {
  return joined(
    "\n",
    acked.length > 0
      ? `Acknowledged ${count(acked.length, "message")}.`
      : work.length > 0
        ? "It goes ahead."
        : "Nothing new to acknowledge.",
    hint && dim(hint),
    ...work.flatMap(({ id: workId, status, reservations, reservations_not_moved: lost }) => [
      `${id(workId)} is ${status}.`,
      reservations && `You now hold ${reservations.join(", ")}.`,
      lost && warning(`Its sender could no longer give you ${lost.join(", ")}; reserve before you edit.`),
    ]),
    unseen && warning(`You had not read ${unseen.length} of them:`),
    ...(unseen ?? []).map(headerLines),
  );
}

export function renderWaited({ timed_out, messages, request, keys = [], unread }: Waited): string {
  const outcome = joined(
    " ",
    request && `${id(request.id)} is ${timed_out ? "still " : ""}${request.status}.`,
    request?.obstacle && `Its recipient ${OBSTACLES[request.obstacle]}.`,
    ...keys.map(({ key, status }) =>
      status === "failed" ? warning(`${key} failed; see ${errorKeyOf(key)}.`) : `${key} is ${status}.`,
    ),
  );
  if (timed_out) return joined(" ", "Timed out.", outcome);
  const next =
    messages[0] &&
    (request && messages[0].from_kind !== "system" ? `postbook thread ${id(request.id)}` : "postbook inbox");
  return joined(
    "\n",
    outcome || `${count(unread, "unread message")}.`,
    ...messages.map(headerLines),
    next && `${dim("Read with:")} ${next}`,
  );
}

function boardLine({ id: hitId, key, scope, version, writer, written_at }: BoardHit): string {
  return `${id(hitId)}  ${joined(dim(DOT), bold(writer), `board: ${key}`, `version ${version} in ${scope}`, dim(ago(written_at)))}`;
}

export function renderFound({ results, next_cursor }: Found): string {
  if (results.length === 0) return "No matches.";
  return joined(
    "\n",
    ...results.map((hit) => `${hit.kind === "board" ? boardLine(hit) : headerLine(hit)}\n    ${hit.snippet}`),
    next_cursor && dim(`There are older matches; raise --limit, or add --cursor=${next_cursor}`),
  );
}
