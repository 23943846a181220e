import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { go, link, route } from "../data/route.js";
import { PAGES } from "../pages/index.js";
import { composing } from "../pages/mail/compose.js";
import { Dialog } from "../ui/dialog.js";
import { focusReply, keepFocus, openerOf, step } from "./rows.js";

const SHORTCUTS = [
  ...PAGES.map(({ key, title }) => [`g ${key}`, title]),
  ["c", "Compose"],
  ["/", "Search"],
  ["j k", "Next and previous row"],
  ["r", "Reply"],
  ["Ctrl Enter", "Send"],
  ["Esc", "Close, or leave a field"],
  ["Shift Esc", "Leave a terminal"],
  ["?", "This help"],
] as [string, string][];

function leave(field: HTMLElement): void {
  field.blur();
  openerOf(field)?.focus();
}

function search(): void {
  if (route.value.page === "mail") document.querySelector<HTMLElement>("input[type=search]")?.focus();
  else go(link("mail", undefined, { find: 1 }));
}

export function useShortcuts(onHelp: () => void): void {
  useEffect(keepFocus, []);
  useEffect(() => {
    const actions: Record<string, () => void> = {
      ...Object.fromEntries(
        PAGES.flatMap(({ key, path, former }) =>
          [key, former?.key ?? key].map((each) => [`g ${each}`, () => go(link(path))]),
        ),
      ),
      c: () => composing.set({ to: "" }),
      "/": search,
      j: () => step(1),
      k: () => step(-1),
      r: focusReply,
      "?": onHelp,
    };
    let prefix = "";
    // A terminal may end while it is typed into. The keys that follow are still not meant for the page.
    let isInTerminal = false;
    const onTarget = ({ target }: Event): void => {
      isInTerminal = !!(target as HTMLElement).closest?.(".screen");
    };
    const onKey = (event: KeyboardEvent): void => {
      if (event.key === "Escape" && event.shiftKey) isInTerminal = false;
      else if (isInTerminal) return;
      if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
      const field = (event.target as HTMLElement).closest<HTMLElement>("input:not([type=range]), textarea, select");
      if (field && event.key === "Escape") leave(field);
      if (field) return;
      const action = actions[prefix + event.key];
      prefix = event.key === "g" ? "g " : "";
      if (action) event.preventDefault();
      action?.();
    };
    const listening = new AbortController();
    addEventListener("keydown", onKey, listening);
    for (const type of ["focusin", "pointerdown"]) addEventListener(type, onTarget, listening);
    return () => listening.abort();
  }, []);
}

export function ShortcutHelp({ onClose }: { onClose(): void }): VNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <ul class="shortcuts">
        {SHORTCUTS.map(([keys, title]) => (
          <li key={keys} class="cluster">
            <span class="grow">{title}</span>
            {keys.split(" ").map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
