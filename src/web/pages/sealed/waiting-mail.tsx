import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Folder, WaitingView } from "../../../operations/sealed/waiting.js";
import { call } from "../../data/client.js";
import { useAction } from "../../data/use-action.js";
import { useQuery } from "../../data/use-query.js";
import { Avatar } from "../../ui/agent.js";
import { closing, Dialog } from "../../ui/dialog.js";
import { Folded } from "../../ui/folded.js";
import { Loaded, Problem } from "../../ui/loaded.js";
import { More } from "../../ui/more.js";
import { Section } from "../../ui/page.js";
import { Steady } from "../../ui/steady.js";
import { Time } from "../../ui/time.js";
import { setTrust } from "./contacts.js";

export function WaitingMail({ folder, title, note }: { folder: Folder; title: string; note: string }): VNode {
  const [cursor, setCursor] = useState<string>();
  const list = useQuery("listSealed", { folder, cursor });
  const [chosen, setChosen] = useState<WaitingView>();
  return (
    <>
      <Loaded from={list}>
        {({ messages, total, next_cursor }) =>
          total > 0 && (
            <Section title={title} note={total > messages.length ? `${note} There are ${total}.` : note}>
              <Steady key={cursor} class="card">
                {messages.map((message) => (
                  <div key={message.id} class="row wraps">
                    <Avatar name={message.from} />
                    <span class="grow">
                      <strong class="clip">{message.from}</strong>
                      <span class="muted clip">{message.problem ?? message.subject}</span>
                    </span>
                    <Time value={message.received_at} />
                    <button type="button" data-opens onClick={() => setChosen(message)}>
                      Read
                    </button>
                  </div>
                ))}
              </Steady>
              <More cursor={cursor} next={next_cursor} words="Older mail" onTurn={setCursor} />
            </Section>
          )
        }
      </Loaded>
      {chosen && <Reading message={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}

/** A stranger's words are shown as plain text, with no links. */
function Reading({ message, onClose }: { message: WaitingView; onClose(): void }): VNode {
  const { id, from, to, folder, problem } = message;
  const read = useQuery("readSealed", { id });
  const { run, isBusy, error } = useAction();
  const seen = folder === "blocked" ? "blocked" : "unknown";
  const discard = async (): Promise<string> => {
    await call("redact", { id, reason: "Discarded by the director" });
    return "Its text is erased";
  };
  const button = (words: string, act: () => Promise<string>, kind?: string): VNode => (
    <button
      type="button"
      class={kind}
      disabled={isBusy || !read.data || !!read.error}
      onClick={() => run(() => closing(act, onClose))}
    >
      {words}
    </button>
  );
  return (
    <Dialog title={`From ${from}`} onClose={onClose}>
      {read.error?.code === "not_found" ? (
        <p class="notice warn">It has been delivered or discarded meanwhile.</p>
      ) : (
        <Loaded from={read}>
          {({ message: { subject, body } }) => (
            <>
              <p class={problem ? "notice bad" : "muted"}>{problem ?? `To ${to}`}</p>
              {subject && <strong>{subject}</strong>}
              <Folded text={body}>{(shown) => <p class="verbatim">{shown}</p>}</Folded>
            </>
          )}
        </Loaded>
      )}
      <Problem error={error} />
      <div class="cluster end decision">
        {button("Discard for good", discard, "quiet")}
        {folder === "requests" && button("Block this sender", () => setTrust(from, "blocked", seen))}
        {folder !== "held" && button("Trust this sender", () => setTrust(from, "known", seen), "primary")}
      </div>
    </Dialog>
  );
}
