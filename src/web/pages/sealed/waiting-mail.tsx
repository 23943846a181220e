import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Folder, WaitingView } from "../../../operations/sealed/waiting.js";
import { call } from "../../data/client.js";
import { useQuery } from "../../data/use-query.js";
import { Avatar } from "../../ui/agent.js";
import { Confirm, Dialog } from "../../ui/dialog.js";
import { Loaded } from "../../ui/loaded.js";
import { Section } from "../../ui/page.js";
import { Time } from "../../ui/time.js";

export function WaitingMail({ folder, title, note }: { folder: Folder; title: string; note: string }): VNode {
  const list = useQuery("listSealed", { folder });
  const [chosen, setChosen] = useState<WaitingView>();
  return (
    <Loaded from={list}>
      {({ messages, total }) =>
        total > 0 && (
          <Section title={title} note={total > messages.length ? `${note} The newest of ${total}.` : note}>
            <ul class="card">
              {messages.map((message) => (
                <li key={message.id} class="row wraps">
                  <Avatar name={message.from} />
                  <span class="grow">
                    <strong class="clip">{message.from}</strong>
                    <span class="muted clip">{message.problem ?? message.subject}</span>
                  </span>
                  <span class="muted small">
                    <Time value={message.received_at} />
                  </span>
                  <button type="button" onClick={() => setChosen(message)}>
                    Read
                  </button>
                </li>
              ))}
            </ul>
            {chosen && <Reading message={chosen} onClose={() => setChosen(undefined)} />}
          </Section>
        )
      }
    </Loaded>
  );
}

/** A stranger's words are shown as plain text, with no links. */
function Reading({ message: { id, from, to, problem }, onClose }: { message: WaitingView; onClose(): void }): VNode {
  const read = useQuery("readSealed", { id }, { isLive: false });
  const dialog = { title: `From ${from}`, onClose };
  const trust = async (): Promise<string> => {
    await call("setTrust", { address: from, trust: "known" });
    return "Its mail is in the inbox";
  };
  const text = (
    <Loaded from={read}>
      {({ message: { subject, body } }) => (
        <>
          <p class={problem ? "notice bad" : "muted"}>{problem ?? `To ${to}`}</p>
          {subject && <strong>{subject}</strong>}
          <p class="verbatim">{body}</p>
        </>
      )}
    </Loaded>
  );
  if (problem) return <Dialog {...dialog}>{text}</Dialog>;
  return (
    <Confirm {...dialog} verb="Trust this sender" onConfirm={trust}>
      {text}
    </Confirm>
  );
}
