import type { Acknowledgement } from "../../operations/mail/ack.js";
import type { Inbox } from "../../operations/mail/inbox.js";
import type { MessageHeader } from "../../operations/mail/message-view.js";
import type { PendingView } from "../../operations/mail/pending-view.js";
import type { Reading } from "../../operations/mail/read.js";
import type { Found } from "../../operations/mail/search.js";
import type { Waited } from "../../operations/mail/wait.js";
import { headerLine, renderMessage } from "./message.js";
import { bold, dim, warning } from "./style.js";
import { aligned } from "./table.js";
import { count, id, joined, oneLine } from "./words.js";

function pendingRow({ id: workId, type, from, to, status, stale, subject }: PendingView): string[] {
  return [id(workId), type, `${from} → ${to}`, stale ? warning("stale") : status, subject];
}

function headerLines(header: MessageHeader): string {
  return joined("\n", headerLine(header), header.subject && `    ${oneLine(header.subject)}`);
}

export function renderInbox(inbox: Inbox, view: { all?: boolean; unacked?: boolean }): string {
  const { messages, pending, pending_omitted, unread, next_cursor } = inbox;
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
        pending_omitted && dim(`and ${pending_omitted} more; raise --limit`),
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

export function renderAcknowledgement({ acked, work, unseen }: Acknowledgement): string {
  return joined(
    "\n",
    acked.length > 0 ? `Acknowledged ${count(acked.length, "message")}.` : "Nothing new to acknowledge.",
    ...work.map((moved) => `${id(moved.id)} is ${moved.status}.`),
    unseen && warning(`You had not read ${unseen.length} of them:`),
    ...(unseen ?? []).map(headerLines),
  );
}

export function renderWaited({ timed_out, messages, request, unread }: Waited): string {
  const outcome = request && `${id(request.id)} is ${timed_out ? "still " : ""}${request.status}.`;
  if (timed_out) return joined(" ", "Timed out.", outcome);
  const next = request ? messages[0] && `postbook thread ${id(request.id)}` : "postbook inbox";
  return joined(
    "\n",
    outcome ?? `${count(unread, "unread message")}.`,
    ...messages.map(headerLines),
    next && `${dim("Read with:")} ${next}`,
  );
}

export function renderFound({ results, more }: Found): string {
  if (results.length === 0) return "No matches.";
  return joined(
    "\n",
    ...results.map((hit) => `${headerLine(hit)}\n    ${hit.snippet}`),
    more && dim("There are older matches; raise --limit."),
  );
}
