import type { VNode } from "preact";
import type { Inbox } from "../../../operations/mail/inbox.js";
import { link } from "../../data/route.js";
import { type Loading, useQuery } from "../../data/use-query.js";
import { MessageCard } from "../mail/message-card.js";
import { Acknowledge, ReplyBox } from "../mail/reply-box.js";

const LISTED_MESSAGES = 10;

/** The director's mail stays here until it is answered or acknowledged. */
export function useOwnMail(): Loading<Inbox> {
  return useQuery("inbox", { peek: true, unacked: true, limit: LISTED_MESSAGES });
}

export function OwnMail({ inbox }: { inbox: Inbox }): VNode {
  return (
    <>
      {inbox.messages.map((message) => {
        const actions = (
          <>
            <Acknowledge message={message} />
            <a class="button quiet" href={link("mail", message.thread)}>
              Thread
            </a>
          </>
        );
        return (
          <MessageCard key={message.id} message={message} showsSubject>
            {message.from_kind === "system" ? (
              <div class="cluster">{actions}</div>
            ) : (
              <ReplyBox message={message} isOwed={message.status === "pending"}>
                {actions}
              </ReplyBox>
            )}
          </MessageCard>
        );
      })}
      {inbox.next_cursor && <p class="muted">More mail follows as you deal with these.</p>}
    </>
  );
}
