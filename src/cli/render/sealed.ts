import type { ContactView } from "../../operations/sealed/contacts.js";
import type { LookedUp } from "../../operations/sealed/lookup.js";
import type { PickedUp } from "../../operations/sealed/pick-up.js";
import type { SealedStatus } from "../../operations/sealed/status.js";
import type { SealedCounts, WaitingView } from "../../operations/sealed/waiting.js";
import { DOT } from "./message.js";
import { bold, dim, warning } from "./style.js";
import { details, table } from "./table.js";
import { ago, count, id, indent, joined, oneLine } from "./words.js";

export function renderLookedUp({ address, safety_number, trust, pinned_safety_number, endpoint }: LookedUp): string {
  return `${bold(address)}\n${details({
    "safety number": safety_number,
    pinned: pinned_safety_number && warning(`${pinned_safety_number} (its keys have changed)`),
    trust: trust ?? "no contact yet",
    endpoint: endpoint && joined(" ", endpoint.url, endpoint.stale && warning("(stale)")),
  })}`;
}

export function renderContacts({ contacts }: { contacts: ContactView[] }): string {
  if (contacts.length === 0) return "There are no contacts yet.";
  const rows = contacts.flatMap(({ address, trust, safety_number, new_safety_number }) => [
    [address, trust, safety_number],
    ...(new_safety_number ? [["", warning("new keys"), warning(new_safety_number)]] : []),
  ]);
  return table(["ADDRESS", "TRUST", "SAFETY NUMBER"], rows).join("\n");
}

export function renderWaiting(message: WaitingView & { body?: string }): string {
  const { from, to, received_at, subject, problem, body } = message;
  return joined(
    "\n",
    `${id(message.id)}  ${bold(from)} → ${to}${dim(DOT)}${dim(ago(received_at))}`,
    problem && `  ${warning(problem)}`,
    subject && subject !== body?.trim() && `  ${oneLine(subject)}`,
    body && indent(body.trimEnd(), 4),
  );
}

export function renderFolder({ messages, total }: { messages: WaitingView[]; total: number }): string {
  if (total === 0) return "There is none.";
  const next =
    messages[0]?.folder === "held"
      ? "`postbook sealed accept-keys ADDRESS` accepts changed keys, and `postbook redact ID` discards a message."
      : "`postbook sealed trust ADDRESS known` lets a sender's mail in.";
  const rest = total > messages.length && `${total - messages.length} more are older.`;
  return joined("\n", ...messages.map(renderWaiting), rest, "", dim(next));
}

function renderCounts({ requests, held, queued }: SealedCounts): string {
  return joined(
    "\n",
    requests && `${count(requests, "message")} from strangers: postbook sealed requests`,
    held && `${count(held, "message")} held: postbook sealed held`,
    queued && `${count(queued, "message")} still to be posted: postbook sealed status`,
  );
}

export function renderChecked(checked: PickedUp & SealedCounts & { unread: number }): string {
  return joined(
    "\n",
    `Picked up ${count(checked.received, "message")}.`,
    checked.dropped && `${count(checked.dropped, "envelope")} could not be opened.`,
    checked.unread && `${checked.unread} unread: postbook inbox`,
    renderCounts(checked),
  );
}

export function renderSealedStatus(status: SealedStatus): string {
  if (status.addresses.length === 0)
    return "There is no address yet. `postbook sealed claim NAME --relay DOMAIN` gets one.";
  const addresses = status.addresses.map(
    (own) =>
      `${bold(own.address)}\n${details({
        agent: own.agent,
        "safety number": own.safety_number,
        keys: !own.has_keys && warning("not on this machine"),
        endpoint: own.endpoint,
        checked: own.last_check ? ago(own.last_check) : "never",
        error: own.last_error && warning(own.last_error),
      })}`,
  );
  const queued = status.outbox.map((each) => joined(": ", `${id(each.id)} is queued for ${each.to}`, each.problem));
  return joined("\n", ...addresses, ...queued, renderCounts({ ...status, queued: 0 }));
}
