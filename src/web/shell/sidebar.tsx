import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { access, forgetKey } from "../data/access.js";
import { useCell } from "../data/cell.js";
import { connection } from "../data/live.js";
import { link } from "../data/route.js";
import { useOwnMail } from "../pages/home/own-mail.js";
import { PAGES, type PageEntry } from "../pages/index.js";
import { composing } from "../pages/mail/compose.js";
import { Icon, IconButton } from "../ui/icon.js";
import { toggleTheme } from "./theme.js";

const CONNECTION_WORDS = { connecting: "Connecting", live: "Live", lost: "Offline" };

export function Sidebar({ current, onHelp }: { current?: PageEntry; onHelp(): void }): VNode {
  const state = useCell(connection);
  const { data } = useOwnMail();
  const waiting = data?.messages.length ? `${data.messages.length}${data.next_cursor ? "+" : ""}` : "";
  useEffect(() => {
    document.title = `${waiting && `(${waiting}) `}${current ? `${current.title} · ` : ""}Postbook`;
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
            {page.path === "" && waiting && <span class="count">{waiting}</span>}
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
