import type { VNode } from "preact";
import type { Inbox } from "../../../operations/mail/inbox.js";
import { call } from "../../data/client.js";
import { go, link, type Route } from "../../data/route.js";
import { useLoad } from "../../data/use-query.js";
import { Empty } from "../../ui/empty.js";
import { Loaded } from "../../ui/loaded.js";
import { More } from "../../ui/more.js";
import { Steady } from "../../ui/steady.js";
import { Time } from "../../ui/time.js";
import { firstLineOf } from "./first-line.js";

type Notes = Pick<Inbox, "messages" | "next_cursor">;

/** The inbox has open questions too, so a page that holds nothing else is passed over. */
async function loadNotes(from: string | undefined, signal: AbortSignal): Promise<Notes> {
  for (let cursor = from; ; ) {
    const page = await call("inbox", { unacked: true, peek: true, cursor }, { signal });
    const messages = page.messages.filter(({ status }) => status !== "pending");
    cursor = page.next_cursor;
    if (messages.length > 0 || !cursor) return { messages, next_cursor: cursor };
  }
}

/** The notes that the director has neither answered nor acknowledged. Home has room for only a few. */
export function NoteList({ id, params }: Route): VNode {
  const { cursor } = params;
  const notes = useLoad(`notes ${cursor}`, (signal) => loadNotes(cursor, signal));
  return (
    <Loaded from={notes}>
      {({ messages, next_cursor }) => (
        <>
          <Steady key={cursor}>
            {messages.map((note) => (
              <a key={note.id} class="row lines" href={link("mail", note.id, params)} aria-current={note.id === id}>
                <strong class="clip">{note.from}</strong>
                <Time value={note.sent_at} />
                <span class="muted snippet clip">{(!note.reply_to && note.subject) || firstLineOf(note)}</span>
              </a>
            ))}
          </Steady>
          {messages.length === 0 && <Empty icon="check" title="No note waits for you" />}
          <More
            cursor={cursor}
            next={next_cursor}
            words="More notes"
            onTurn={(next) => go(link("mail", undefined, { ...params, cursor: next }))}
          />
        </>
      )}
    </Loaded>
  );
}
