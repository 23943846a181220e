import type { VNode } from "preact";
import type { Need } from "../../../operations/director/need.js";
import type { Overview } from "../../../operations/director/overview.js";
import type { ReadMessage } from "../../../operations/mail/read.js";
import { call } from "../../data/client.js";
import { link } from "../../data/route.js";
import { useAction } from "../../data/use-action.js";
import { Empty } from "../../ui/empty.js";
import { Problem } from "../../ui/loaded.js";
import { Steady } from "../../ui/steady.js";
import { count } from "../../ui/words.js";
import { MessageCard } from "../mail/message-card.js";
import { Acknowledge, idsWithDrafts, ReplyBox } from "../mail/reply-box.js";
import { isOwed, ownReceipt } from "../mail/standing.js";
import { NeedRow } from "./need-row.js";

/** Further questions get a line each. */
const OPENED_QUESTIONS = 10;

/** The messages that are shown whole. One that is being answered stays, whatever else arrives. */
export async function loadOwnMail(needs: Need[], signal: AbortSignal): Promise<ReadMessage[]> {
  const idsOf = (wanted: Need["kind"]): string[] => needs.flatMap(({ kind, id }) => (kind === wanted && id) || []);
  const listed = [...idsOf("question").slice(0, OPENED_QUESTIONS), ...idsOf("mail")];
  const ids = [...new Set([...listed, ...idsWithDrafts()])];
  // A draft may be from another log that was served here.
  const readings = await Promise.allSettled(ids.map((id) => call("read", { id, peek: true }, { signal })));
  return readings
    .flatMap((reading) => (reading.status === "fulfilled" ? reading.value.messages : []))
    .filter((message) => listed.includes(message.id) || isOwed(message) || ownReceipt(message)?.acked_at === null);
}

/** In the overview's order, which has what holds an agent up first, and notes last. */
export function Waiting({ needs, mail }: { needs: Need[]; mail: ReadMessage[] }): VNode {
  const messageOf = ({ kind, id }: Need): ReadMessage | undefined =>
    kind === "question" || kind === "mail" ? mail.find((message) => message.id === id) : undefined;
  const listed = needs.map(messageOf);
  return (
    <Steady class="stack tight">
      {needs.map((need, index) => {
        const message = listed[index];
        return message ? <OwnMessage key={message.id} message={message} /> : <NeedRow key={need.key} need={need} />;
      })}
      {mail
        .filter((message) => !listed.includes(message))
        .map((message) => (
          <OwnMessage key={message.id} message={message} />
        ))}
      {needs.length + mail.length === 0 && (
        <div key="nothing" class="card">
          <Empty icon="check" title="Nothing needs you">
            Questions, permission prompts and stuck work appear here.
          </Empty>
        </div>
      )}
    </Steady>
  );
}

function OwnMessage({ message }: { message: ReadMessage }): VNode {
  const isCancelled = ownReceipt(message)?.status === "cancelled";
  const takesReply = message.from_kind !== "system" && (!isCancelled || idsWithDrafts().includes(message.id));
  const actions = (
    <>
      {ownReceipt(message)?.acked_at === null && <Acknowledge message={message} />}
      <a class="button quiet" data-opens href={link("mail", message.id)}>
        Thread
      </a>
    </>
  );
  return (
    <MessageCard message={message} showsSubject>
      {takesReply ? (
        <ReplyBox message={message}>{actions}</ReplyBox>
      ) : (
        <div class="cluster">
          <span class="muted grow">{isCancelled && `${message.from} has cancelled this.`}</span>
          {actions}
        </div>
      )}
    </MessageCard>
  );
}

/** It leaves out questions, and whatever has come since the page was drawn. */
export function AcknowledgeNotes({ overview: { needs, position } }: { overview: Overview }): VNode {
  const { run, isBusy, error } = useAction();
  const acknowledge = async (): Promise<string> =>
    `Acknowledged ${count((await call("ack", { all: true, upto: position })).acked.length, "note")}`;
  const hasNotes = needs.some(({ kind }) => kind === "mail");
  return (
    <>
      <Problem error={error} />
      <button type="button" class="quiet" disabled={isBusy || !hasNotes} onClick={() => run(acknowledge)}>
        Acknowledge all notes
      </button>
    </>
  );
}
