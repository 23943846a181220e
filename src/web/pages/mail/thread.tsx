import { Fragment, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ReadMessage } from "../../../operations/mail/read.js";
import type { ReceiptView } from "../../../operations/mail/receipt-view.js";
import type { WorkView } from "../../../operations/work/list-work.js";
import { link } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { StatusBadge } from "../../ui/badge.js";
import { Loaded } from "../../ui/loaded.js";
import { Time } from "../../ui/time.js";
import { count, DIRECTOR } from "../../ui/words.js";
import { CancelDialog } from "../work/work-dialogs.js";
import { CancelButton } from "./cancel-button.js";
import { MessageCard } from "./message-card.js";
import { Acknowledge, idsWithDrafts, ReplyBox } from "./reply-box.js";
import { isOpenWork, isOwed, isWork, ownReceipt } from "./standing.js";

const SHOWN_MESSAGES = 40;

/** `id` is that of any of its messages, and it opens there. */
export function Thread({ id }: { id: string }): VNode {
  const reading = useQuery("read", { id, thread: true, peek: true });
  return <Loaded from={reading}>{({ messages }) => <Messages messages={messages} id={id} />}</Loaded>;
}

function Messages({ messages, id }: { messages: ReadMessage[]; id: string }): VNode {
  const linked = messages.findIndex((message, index) => index > 0 && message.id === id);
  const latest = Math.max(0, messages.length - SHOWN_MESSAGES);
  const [hidden, setHidden] = useState(linked < 0 ? latest : Math.min(latest, linked));
  const [cancelled, setCancelled] = useState<WorkView>();
  const [inUse, setInUse] = useState<string>();
  useEffect(() => document.querySelector("article[aria-current=true]")?.scrollIntoView({ block: "center" }), []);

  const first = messages[0] as ReadMessage;
  const leading = messages.find(isOpenWork) ?? messages.findLast(isWork) ?? first;
  const answered = withReplyBox(messages, inUse);
  const shown = messages.filter((message, index) => index >= hidden || answered.includes(message));
  return (
    <>
      <header class="cluster">
        <h2 class="grow subject">{first.subject ?? `From ${first.from}`}</h2>
        <StatusBadge status={leading.stale ? "stale" : leading.status} />
      </header>
      {shown.length < messages.length && (
        <button type="button" onClick={() => setHidden(Math.max(0, hidden - SHOWN_MESSAGES))}>
          {count(messages.length - shown.length, "earlier message")}
        </button>
      )}
      {shown.map((message) => (
        <Fragment key={message.id}>
          <MessageCard message={message} isCurrent={message === messages[linked]}>
            <footer class="cluster receipts">
              {message.receipts.map((receipt) => (
                <Receipt key={receipt.name} {...receipt} />
              ))}
              <span class="grow" />
              {ownReceipt(message)?.acked_at === null && <Acknowledge message={message} />}
              {message.from === DIRECTOR && isOpenWork(message) && (
                <CancelButton message={message} onChoose={setCancelled} />
              )}
              <a href={link("timeline", undefined, { at: message.seq })}>On the timeline</a>
            </footer>
          </MessageCard>
          {answered.includes(message) && <Reply message={message} onUse={setInUse} />}
        </Fragment>
      ))}
      {cancelled && <CancelDialog piece={cancelled} onClose={() => setCancelled(undefined)} />}
    </>
  );
}

/** Each open request has a box, and mail that arrives takes none away that is in use. Failing those, the latest has one. */
function withReplyBox(messages: ReadMessage[], inUse: string | undefined): ReadMessage[] {
  const answerable = messages.filter(({ from_kind }) => from_kind !== "system");
  const begun = [...idsWithDrafts(), inUse];
  const due = answerable.filter((message) => isOwed(message) || begun.includes(message.id));
  return due.length > 0 ? due : answerable.slice(-1);
}

/** It is in use while it has the pointer or the focus, until it has been sent. */
function Reply({ message, onUse }: { message: ReadMessage; onUse(id: string | undefined): void }): VNode {
  const enter = (): void => onUse(message.id);
  const leave = ({ currentTarget, relatedTarget }: FocusEvent | PointerEvent): void => {
    const box = currentTarget as Element;
    if (!box.matches(":hover, :focus-within") && !box.contains(relatedTarget as Node | null)) onUse(undefined);
  };
  return (
    <div onPointerEnter={enter} onFocusIn={enter} onPointerLeave={leave} onFocusOut={leave}>
      <ReplyBox message={message} showsTarget onSent={() => onUse(undefined)} />
    </div>
  );
}

/** A request's status does not say whether it has been seen. */
function Receipt({ name, status, notified_at, read_at, delivery }: ReceiptView): VNode {
  const [step, time] = read_at ? ["seen", read_at] : ["told", notified_at];
  return (
    <span>
      {name} <StatusBadge status={status} /> {time && step} {time && <Time value={time} />}
      {!read_at && !delivery && status !== "unread" && name !== DIRECTOR && " not seen yet"}
    </span>
  );
}
