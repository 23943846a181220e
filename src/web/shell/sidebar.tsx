import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Need } from "../../operations/director/need.js";
import { access, forgetKey } from "../data/access.js";
import { useCell } from "../data/cell.js";
import { call } from "../data/client.js";
import { connection } from "../data/live.js";
import { link } from "../data/route.js";
import { useLoad } from "../data/use-query.js";
import { PAGES, type PageEntry } from "../pages/index.js";
import { composing } from "../pages/mail/compose.js";
import { Icon, IconButton } from "../ui/icon.js";
import { toggleTheme } from "./theme.js";

const CONNECTION_WORDS = { connecting: "Connecting", live: "Live", lost: "Offline" };

let seenPosition = 0;

/** It has no use for the summary, so it asks only for what is new since its last look. */
async function loadNeeds(signal: AbortSignal): Promise<Need[]> {
  const { needs, position } = await call("overview", { after: seenPosition }, { signal });
  seenPosition = position;
  return needs;
}

export function Sidebar({ current, onHelp }: { current?: PageEntry; onHelp(): void }): VNode {
  const state = useCell(connection);
  const needs = useLoad("needs", loadNeeds).data ?? [];
  const waiting = needs.reduce((sum, { count = 1 }) => sum + count, 0);
  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ""}${current ? `${current.title} · ` : ""}Postbook`;
  }, [waiting, current]);

  return (
    <aside class="sidebar">
      <a class="brand" href="#/">
        <img src="icon.svg" alt="" width="26" height="26" />
        Postbook
      </a>
      <button type="button" class="compose" onClick={() => composing.set({ to: "" })}>
        <Icon name="pen" />
        Compose
      </button>
      <nav aria-label="Pages">
        {PAGES.map((page) => (
          <a key={page.path} href={link(page.path)} aria-current={page === current && "page"}>
            <Icon name={page.icon} />
            <span class="label">{page.title}</span>
            {page.path === "" && waiting > 0 && <span class="count">{waiting}</span>}
          </a>
        ))}
      </nav>
      <footer>
        <span class={`connection ${state}`}>{CONNECTION_WORDS[state]}</span>
        <IconButton name="theme" label="Switch between light and dark" onClick={toggleTheme} />
        <IconButton name="keys" label="Keyboard shortcuts" onClick={onHelp} />
        {access.value === "keyed" && (
          <IconButton name="leave" label="Forget the key" onClick={() => forgetKey("missing")} />
        )}
      </footer>
    </aside>
  );
}
