// The keyboard's way through a page. A row is a link, or has one control marked `data-opens`, which takes the focus for it.

const OPENERS = "main :is(a.row, [data-opens])";

function openers(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(OPENERS)];
}

function rowOf(element: Element | null): Element | null | undefined {
  return element?.closest("a.row, :is(.row, article):has([data-opens])");
}

/** The control that stands for the row in which this element lies. */
export function openerOf(element: Element | null): HTMLElement | undefined {
  const row = rowOf(element);
  return row ? openers().find((opener) => row.contains(opener)) : undefined;
}

export function step(by: number): void {
  const all = openers();
  const current = openerOf(document.activeElement) ?? all.find((opener) => opener.ariaCurrent === "true");
  const next = all[Math.max(0, all.indexOf(current as HTMLElement) + by)];
  rowOf(next ?? null)?.scrollIntoView({ block: "nearest" });
  next?.focus();
}

/** With one card chosen, it never leads to the box of another. */
export function focusReply(): void {
  const card = document.activeElement?.closest(".card:is(.row, article):has([data-opens])");
  (card ?? document.querySelector("main"))?.querySelector("textarea")?.focus();
}

/** When what has the focus goes, the next row takes it, or else the page. Returns the way to stop. */
export function keepFocus(): () => void {
  let last: { element: Element; heirs: HTMLElement[] } | undefined;
  const note = ({ target }: Event): void => {
    const element = target as Element;
    // A dialog gives the focus back to what opened it.
    if (element.closest("dialog")) return;
    const all = openers();
    const own = all.indexOf(openerOf(element) as HTMLElement);
    const heirs = own < 0 ? [] : [...all.slice(own), ...all.slice(0, own).reverse()];
    // Keys that were meant for a terminal must not reach the page.
    last = element.closest("main") && !element.closest(".screen") ? { element, heirs } : undefined;
  };
  const observer = new MutationObserver(() => {
    if (!last || last.element.isConnected || document.activeElement !== document.body) return;
    const heir = last.heirs.find(({ isConnected }) => isConnected) ?? document.querySelector("main");
    heir?.focus({ preventScroll: true });
  });
  addEventListener("focusin", note);
  observer.observe(document.body, { childList: true, subtree: true });
  return () => {
    removeEventListener("focusin", note);
    observer.disconnect();
  };
}
