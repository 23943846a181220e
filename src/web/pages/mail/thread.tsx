import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ReadMessage } from "../../../operations/mail/read.js";
import type { ReceiptView } from "../../../operations/mail/receipt-view.js";
import { link } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { StatusBadge } from "../../ui/badge.js";
import { Loaded } from "../../ui/loaded.js";
import { count, DIRECTOR, fullTime } from "../../ui/words.js";
import { MessageCard } from "./message-card.js";
import { Acknowledge, ReplyBox } from "./reply-box.js";

const SHOWN_MESSAGES = 40;

function ownReceipt({ receipts }: ReadMessage): ReceiptView | undefined {
  return receipts.find(({ name }) => name === DIRECTOR);
}

function isOwed(message: ReadMessage): boolean {
  return ["pending", "accepted"].includes(ownReceipt(message)?.status ?? "");
}

export function Thread({ id }: { id: string }): VNode {
  const reading = useQuery("read", { id, thread: true, peek: true });
  return <Loaded from={reading}>{({ messages }) => <Messages messages={messages} />}</Loaded>;
}

function Messages({ messages }: { messages: ReadMessage[] }): VNode {
  const [hidden, setHidden] = useState(Math.max(0, messages.length - SHOWN_MESSAGES));
  const first = messages[0] as ReadMessage;
  const answerable = messages.filter(({ from_kind }) => from_kind !== "system");
  const target = answerable.findLast(isOwed) ?? answerable.at(-1);
  return (
    <>
      <header class="cluster">
        <h2 class="grow subject">{first.subject ?? `From ${first.from}`}</h2>
        <StatusBadge status={first.stale ? "stale" : first.status} />
      </header>
      {hidden > 0 && (
        <button type="button" onClick={() => setHidden(Math.max(0, hidden - SHOWN_MESSAGES))}>
          {count(hidden, "earlier message")}
        </button>
      )}
      {messages.slice(hidden).map((message) => (
        <MessageCard key={message.id} message={message}>
          <footer class="cluster receipts">
            {message.receipts.map((receipt) => (
              <span key={receipt.name} title={storyOf(receipt)}>
                {receipt.name} <StatusBadge status={receipt.status} />
              </span>
            ))}
            <span class="grow" />
            {ownReceipt(message)?.acked_at === null && <Acknowledge message={message} />}
            <a href={link("timeline", undefined, { at: message.seq })}>On the timeline</a>
          </footer>
        </MessageCard>
      ))}
      {target && <ReplyBox message={target} isOwed={isOwed(target)} />}
    </>
  );
}

function storyOf({ notified_at, read_at, acked_at }: ReceiptView): string {
  return Object.entries({ Told: notified_at, Read: read_at, Acknowledged: acked_at })
    .flatMap(([step, time]) => (time ? `${step} ${fullTime(time)}` : []))
    .join("\n");
}
