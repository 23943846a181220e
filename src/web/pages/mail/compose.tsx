import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { RosterStatus } from "../../../operations/director/roster-status.js";
import type { Sent } from "../../../operations/mail/sending.js";
import { OBSTACLES } from "../../../operations/wake/obstacle-words.js";
import { Cell } from "../../data/cell.js";
import { call } from "../../data/client.js";
import { go, link } from "../../data/route.js";
import { useAction } from "../../data/use-action.js";
import { useQuery } from "../../data/use-query.js";
import { Dialog } from "../../ui/dialog.js";
import { bind, Form } from "../../ui/form.js";
import { Problem } from "../../ui/loaded.js";
import { count } from "../../ui/words.js";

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
  const [to, setTo] = useState(suggested);
  const [subject, setSubject] = useState("");
  const [body, setBody] = useState("");
  const [type, setType] = useState("note");
  const [isUrgent, setIsUrgent] = useState(false);
  const retryKey = useMemo(() => crypto.randomUUID(), [to, subject, body, type, isUrgent]);
  const { data: team } = useQuery("rosterStatus", {}, { isLive: false });
  const { run, isBusy, error } = useAction();
  const addresses = to.split(",").flatMap((address) => address.trim() || []);
  const global = addresses.includes("all");

  const send = async (): Promise<string> => {
    const input = {
      to: addresses,
      subject,
      body,
      type: type as "note" | "request",
      priority: Number(isUrgent),
      global,
    };
    const sent = await call("send", input, { retryKey });
    composing.set(null);
    go(link("mail", sent.thread));
    return deliveryOf(sent);
  };
  return (
    <Dialog title="New message" onClose={() => composing.set(null)}>
      <Form onSubmit={() => run(send)}>
        <label>
          To
          <input
            list="addresses"
            required
            autofocus={!suggested}
            placeholder="Agents or audiences, with commas"
            {...bind(to, setTo)}
          />
        </label>
        <datalist id="addresses">
          {team && addressesIn(team).map((name) => <option key={name} value={name} />)}
        </datalist>
        <label>
          Subject
          <input autofocus={!!suggested} placeholder="Optional" {...bind(subject, setSubject)} />
        </label>
        <label>
          Message
          <textarea class="tall" required placeholder="Markdown works" {...bind(body, setBody)} />
        </label>
        <Problem error={error} />
        <div class="cluster">
          <select aria-label="Type" {...bind(type, setType)}>
            <option value="note">Note</option>
            <option value="request">Request an answer</option>
          </select>
          <label class="check grow">
            <input type="checkbox" checked={isUrgent} onChange={() => setIsUrgent(!isUrgent)} />
            Urgent
          </label>
          <button type="submit" class="primary" disabled={isBusy}>
            {global ? "Send to every agent" : "Send"}
          </button>
        </div>
      </Form>
    </Dialog>
  );
}
