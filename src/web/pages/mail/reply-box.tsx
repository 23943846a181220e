import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Outcome } from "../../../events/catalog.js";
import type { MessageView } from "../../../operations/mail/message-view.js";
import { call } from "../../data/client.js";
import { useAction } from "../../data/use-action.js";
import { bind, Form } from "../../ui/form.js";
import { Problem } from "../../ui/loaded.js";
import { DIRECTOR } from "../../ui/words.js";
import { deliveryOf } from "./compose.js";

interface Props {
  message: MessageView;
  /** It is a request or a handoff that the director has yet to close. */
  isOwed: boolean;
  children?: ComponentChildren;
}

export function ReplyBox({ message, isOwed, children }: Props): VNode {
  const [body, setBody] = useState("");
  const [outcome, setOutcome] = useState("done");
  // Mail that arrives while the director is typing must not change whom the words go to.
  const target = useMemo(() => ({ ...message, isOwed }), [body === "" ? `${message.id} ${isOwed}` : "typing"]);
  const retryKey = useMemo(() => crypto.randomUUID(), [body, outcome]);
  const { run, isBusy, error } = useAction();
  const label = `Reply to ${target.from === DIRECTOR ? target.to.join(", ") : target.from}`;

  const send = async (): Promise<string> => {
    const input = { id: target.id, body, ...(target.isOwed && { outcome: outcome as Outcome }) };
    const sent = await call("reply", input, { retryKey });
    setBody("");
    return deliveryOf(sent);
  };
  return (
    <Form onSubmit={() => run(send)}>
      <textarea rows={2} required aria-label={label} placeholder={`${label}…`} {...bind(body, setBody)} />
      <Problem error={error} />
      <div class="cluster">
        <button type="submit" class="primary" disabled={isBusy}>
          Reply
        </button>
        {target.isOwed && (
          <select aria-label="Outcome" {...bind(outcome, setOutcome)}>
            <option value="done">and close it</option>
            <option value="progress">and keep it open</option>
            <option value="decline">and decline it</option>
          </select>
        )}
        <span class="grow" />
        {children}
      </div>
    </Form>
  );
}

/** Only for the director's own mail. */
export function Acknowledge({ message: { id, type } }: { message: MessageView }): VNode {
  const { run, isBusy, error } = useAction();
  const acknowledge = async (): Promise<string> => {
    await call("ack", { ids: [id] });
    return type === "handoff" ? "Accepted" : "Acknowledged";
  };
  return (
    <>
      <button type="button" class="quiet" disabled={isBusy} onClick={() => run(acknowledge)}>
        {type === "handoff" ? "Accept" : type === "request" ? "Dismiss" : "Acknowledge"}
      </button>
      <Problem error={error} />
    </>
  );
}
