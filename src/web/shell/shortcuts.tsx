import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { go, link, route } from "../data/route.js";
import { PAGES } from "../pages/index.js";
import { composing } from "../pages/mail/compose.js";
import { Dialog } from "../ui/dialog.js";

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

function focus(selector: string): void {
  document.querySelector<HTMLElement>(selector)?.focus();
}

function step(by: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>("main a.row")];
  const focused = rows.indexOf(document.activeElement as HTMLElement);
  const from = focused >= 0 ? focused : rows.findIndex((row) => row.ariaCurrent === "true");
  rows[Math.max(0, from + by)]?.focus();
}

function search(): void {
  if (route.value.page === "mail") focus("input[type=search]");
  else go(link("mail", undefined, { find: 1 }));
}

export function useShortcuts(onHelp: () => void): void {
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
      r: () => focus("main textarea"),
      "?": onHelp,
    };
    let prefix = "";
    const onKey = (event: KeyboardEvent): void => {
      if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
      const field = (event.target as HTMLElement).closest<HTMLElement>("input:not([type=range]), textarea, select");
      if (field && event.key === "Escape") field.blur();
      if (field) return;
      const action = actions[prefix + event.key];
      prefix = event.key === "g" ? "g " : "";
      if (action) event.preventDefault();
      action?.();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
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
