import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { access } from "../../data/access.js";
import { Empty } from "../../ui/empty.js";
import { Problem } from "../../ui/loaded.js";
import { type Attachment, attach } from "./terminal-socket.js";
import { useScreen } from "./use-screen.js";

const STATES: Record<Attachment, { tone: string; words: string }> = {
  connecting: { tone: "", words: "Attaching" },
  attached: { tone: "live", words: "Attached" },
  lost: { tone: "lost", words: "Reconnecting. What you type is not sent." },
  ended: { tone: "", words: "It has ended" },
};

export function LiveTerminal({ id }: { id: string }): VNode {
  return access.value === "open" ? (
    <Empty icon="lock" title="A terminal needs the director key" />
  ) : (
    <Attached id={id} />
  );
}

function Attached({ id }: { id: string }): VNode {
  const { element, screen, error } = useScreen();
  const [state, setState] = useState<Attachment>("connecting");
  useEffect(() => screen && attach(id, screen, setState), [id, screen]);
  const { tone, words } = STATES[state];
  return (
    <section class="card console" aria-label="Terminal">
      <Problem error={error} />
      <div class="screen">
        <div ref={element} />
      </div>
      <footer class="cluster">
        <span class={`connection ${tone}`} role="status">
          {words}
        </span>
        <span class="muted small">
          Click to type. <kbd>Shift</kbd> <kbd>Esc</kbd> leaves.
        </span>
      </footer>
    </section>
  );
}
