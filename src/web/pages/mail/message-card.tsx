import type { ComponentChildren, VNode } from "preact";
import type { MessageView } from "../../../operations/mail/message-view.js";
import { link } from "../../data/route.js";
import { Avatar } from "../../ui/agent.js";
import { Badge } from "../../ui/badge.js";
import { Markdown } from "../../ui/markdown.js";
import { Time } from "../../ui/time.js";

interface Props {
  message: MessageView;
  showsSubject?: boolean;
  /** It is the one that a link has led to. */
  isCurrent?: boolean;
  children?: ComponentChildren;
}

export function MessageCard({ message, showsSubject, isCurrent, children }: Props): VNode {
  const { from, from_kind, to, type, outcome, priority, subject, body, work_item, checkout, reservations } = message;
  return (
    <article class="card padded stack tight" aria-label={`Message from ${from}`} aria-current={isCurrent}>
      <header class="cluster">
        <Avatar name={from} />
        <span class="grow">
          <strong>{from}</strong> <span class="muted">to {to.join(", ")}</span>
        </span>
        {from_kind === "external" && <Badge tone="warn">external</Badge>}
        {priority > 0 && <Badge tone="bad">urgent</Badge>}
        {type !== "note" && <Badge tone="info">{outcome === "decline" ? "declined" : type}</Badge>}
        <Time value={message.sent_at} />
      </header>
      {showsSubject && subject && !body.includes(subject) && <h3>{message.reply_to ? `Re: ${subject}` : subject}</h3>}
      <Markdown text={body} />
      {message.goes_ahead_although && <p class="muted small">It goes ahead, although {message.goes_ahead_although}.</p>}
      {message.answers && (
        <p class="cluster muted small">
          It waited for the answers of
          {message.answers.map((answer) => (
            <a key={answer.id} href={link("mail", answer.id)}>
              {answer.from}
            </a>
          ))}
        </p>
      )}
      {(checkout || reservations || work_item) && (
        <p class="cluster muted small">
          {work_item && <a href={link("mail", undefined, { work: work_item })}>{work_item}</a>}
          {checkout && <code>{[checkout.branch, checkout.head?.slice(0, 7)].filter(Boolean).join(" @ ")}</code>}
          {reservations && <span>Comes with {reservations.join(", ")}</span>}
        </p>
      )}
      {children}
    </article>
  );
}
