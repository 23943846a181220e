import type { ComponentChildren, VNode } from "preact";
import type { Outcome } from "../../../events/catalog.js";
import type { ReadMessage } from "../../../operations/mail/read.js";
import { call } from "../../data/client.js";
import { useAction } from "../../data/use-action.js";
import { draftKeys, useDraft } from "../../data/use-draft.js";
import { Discard, Form } from "../../ui/form.js";
import { Problem } from "../../ui/loaded.js";
import { DIRECTOR } from "../../ui/words.js";
import { deliveryOf } from "./compose.js";
import { firstLineOf } from "./first-line.js";
import { isOwed, ownReceipt } from "./standing.js";

const DRAFT = "reply ";

/** The messages to which a reply has been begun. */
export function idsWithDrafts(): string[] {
  return draftKeys().flatMap((key) => (key.startsWith(DRAFT) ? key.slice(DRAFT.length) : []));
}

interface Props {
  message: ReadMessage;
  /** For a box that does not stand inside its message's card. */
  showsTarget?: boolean;
  onSent?(): void;
  children?: ComponentChildren;
}

export function ReplyBox({ message, showsTarget, onSent, children }: Props): VNode {
  const { id, from, to, type, receipts } = message;
  const draft = useDraft(DRAFT + id, { body: "", outcome: "done", all: false as boolean });
  const { run, isBusy, error } = useAction();
  const label = `Reply to ${from === DIRECTOR ? to.join(", ") : from}`;
  const others = from === DIRECTOR ? [] : receipts.map(({ name }) => name).filter((name) => name !== DIRECTOR);

  const send = async (): Promise<string> => {
    const { body, outcome, all } = draft.values;
    const input = { id, body, all, ...(isOwed(message) && { outcome: outcome as Outcome, if_open: true }) };
    const sent = await call("reply", input, { retryKey: draft.retryKey });
    draft.discard();
    onSent?.();
    return deliveryOf(sent);
  };
  return (
    <Form onSubmit={() => run(send)}>
      {ownReceipt(message)?.status === "cancelled" && (
        <p class="notice warn">
          {from} has cancelled this {type}, and waits for no answer.
        </p>
      )}
      {showsTarget && (
        <p class="muted">
          In answer to <q>{firstLineOf(message)}</q>
        </p>
      )}
      <textarea
        rows={2}
        required
        aria-label={`${label}: ${firstLineOf(message)}`}
        placeholder={`${label}…`}
        {...draft.field("body")}
      />
      <Problem error={error} />
      <div class="cluster">
        <button type="submit" class="primary" disabled={isBusy}>
          Reply
        </button>
        {isOwed(message) && (
          <select aria-label="Outcome" {...draft.field("outcome")}>
            <option value="done">and close it</option>
            <option value="progress">and keep it open</option>
            <option value="decline">and decline it</option>
          </select>
        )}
        {others.length > 0 && (
          <label class="check" title={others.join(", ")}>
            <input type="checkbox" {...draft.check("all")} />
            To all
          </label>
        )}
        <Discard draft={draft} />
        <span class="grow" />
        {children}
      </div>
    </Form>
  );
}

/** Only for the director's own mail. */
export function Acknowledge({ message }: { message: ReadMessage }): VNode {
  const { id, type } = message;
  const { run, isBusy, error } = useAction();
  const acknowledge = async (): Promise<string> => {
    const { acked, work } = await call("ack", { ids: [id] });
    if (work[0]) return type === "handoff" ? `It is ${work[0].status}` : "Closed without an answer";
    return acked.length > 0 ? "Acknowledged" : "It had been dealt with already";
  };
  return (
    <>
      <button type="button" class="quiet" disabled={isBusy} onClick={() => run(acknowledge)}>
        {isOwed(message) ? (type === "handoff" ? "Accept" : "Dismiss") : "Acknowledge"}
      </button>
      <Problem error={error} />
    </>
  );
}
