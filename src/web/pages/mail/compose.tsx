import type { VNode } from "preact";
import type { RosterStatus } from "../../../operations/director/roster-status.js";
import type { Sent } from "../../../operations/mail/sending.js";
import { OBSTACLES } from "../../../operations/wake/obstacle-words.js";
import { Cell } from "../../data/cell.js";
import { call } from "../../data/client.js";
import { go, link } from "../../data/route.js";
import { useDraft } from "../../data/use-draft.js";
import { useQuery } from "../../data/use-query.js";
import { FormDialog } from "../../ui/form-dialog.js";
import { count, namesIn } from "../../ui/words.js";

const DELIVERIES = {
  waking: "who is being woken",
  waiting: "who sees it at its next check",
  offline: "who is offline",
  queued: "whose relay does not have it yet",
  posted: "whose relay has it",
  failed: "who will not get it",
};

/** Set it to open the dialog. */
export const composing = new Cell<{ to: string } | null>(null);

export function deliveryOf({ recipients }: Sent): string {
  const [only, ...others] = recipients;
  if (!only || others.length > 0) return `Sent to ${count(recipients.length, "agent")}`;
  const { name, delivery, obstacle = "no_waker" } = only;
  return `Sent to ${name}, ${obstacle === "no_waker" ? DELIVERIES[delivery] : `who ${OBSTACLES[obstacle]}`}`;
}

export function addressesIn({ agents, work_items }: RosterStatus): string[] {
  const audiences = agents.flatMap(({ repo, team }) => [repo ? `repo:${repo}` : [], team ? `team:${team}` : []].flat());
  return [...agents.map(({ name }) => name), ...new Set(audiences), ...work_items.map((item) => `work:${item}`), "all"];
}

export function Compose({ to: suggested }: { to: string }): VNode {
  const draft = useDraft(`compose ${suggested}`, {
    to: suggested,
    subject: "",
    body: "",
    type: "note",
    isUrgent: false as boolean,
  });
  const { subject, body, type, isUrgent } = draft.values;
  const { data: team } = useQuery("rosterStatus", {}, { isLive: false });
  const to = namesIn(draft.values.to);
  const global = to.includes("all");

  const send = async (): Promise<string> => {
    const input = { to, subject, body, type: type as "note" | "request", priority: Number(isUrgent), global };
    const sent = await call("send", input, { retryKey: draft.retryKey });
    go(link("mail", sent.thread));
    return deliveryOf(sent);
  };
  return (
    <FormDialog
      title="New message"
      verb={global ? "Send to every agent" : "Send"}
      draft={draft}
      onSubmit={send}
      onClose={() => composing.set(null)}
    >
      <label>
        To
        <input
          list="addresses"
          required
          autofocus={!suggested}
          placeholder="Agents or audiences, with commas"
          {...draft.field("to")}
        />
      </label>
      <datalist id="addresses">{team && addressesIn(team).map((name) => <option key={name} value={name} />)}</datalist>
      <label>
        Subject
        <input autofocus={!!suggested} placeholder="Optional" {...draft.field("subject")} />
      </label>
      <label>
        Message
        <textarea class="tall" required {...draft.field("body")} />
      </label>
      <div class="cluster">
        <select aria-label="Type" {...draft.field("type")}>
          <option value="note">Note</option>
          <option value="request">Request an answer</option>
        </select>
        <label class="check">
          <input type="checkbox" {...draft.check("isUrgent")} />
          Urgent
        </label>
      </div>
    </FormDialog>
  );
}
