// `Steady` keeps the rows of one list in their places. This deals with all else that grows or shrinks above the
// pointer: it scrolls by as much, so that what is pointed at stays where it is.

/** A pointer that has lain still for this long has been left there. */
export const RESTING_MILLISECONDS = 30_000;
const POINTED_AT = "a, button, input, select, textarea, label, .row";

/** An element, the box that scrolls it, and where on the screen it was. */
interface Anchor {
  element: Element;
  scroller: HTMLElement;
  top: number;
}

function scrollerOf(element: Element): HTMLElement | undefined {
  for (let box = element.parentElement; box; box = box.parentElement)
    if (getComputedStyle(box).overflowY === "auto") return box;
  return undefined;
}

/** Those of the boxes around it come first, since a box that has moved takes its content along. */
function anchorsOf(element: Element): Anchor[] {
  const scroller = element.matches("dialog") ? undefined : scrollerOf(element);
  return scroller ? [...anchorsOf(scroller), { element, scroller, top: element.getBoundingClientRect().top }] : [];
}

/** It makes room where the box has none left to scroll into. */
function scrollBy(scroller: HTMLElement, pixels: number): void {
  const wanted = scroller.scrollTop + pixels;
  scroller.dataset.room = "";
  scroller.style.setProperty("--room-end", `${wanted + scroller.clientHeight}px`);
  if (wanted < 0) scroller.style.paddingTop = `${Number.parseFloat(getComputedStyle(scroller).paddingTop) - wanted}px`;
  scroller.scrollTop = wanted;
}

function removeRoom(): void {
  for (const scroller of document.querySelectorAll<HTMLElement>("[data-room]")) {
    delete scroller.dataset.room;
    for (const name of ["--room-end", "padding-top"]) scroller.style.removeProperty(name);
  }
}

export function anchorToPointer(): void {
  let anchors: Anchor[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const letGo = (): void => {
    anchors = [];
  };
  const rest = (): void => {
    letGo();
    removeRoom();
  };
  const point = ({ target }: Event): void => {
    const element = target as Element;
    if (!element.closest("main")) rest();
    // A modal is centred, and grows in both directions.
    const pointedAt = element.closest(".modal") ? null : element.closest(POINTED_AT);
    anchors = pointedAt ? anchorsOf(pointedAt) : [];
    clearTimeout(timer);
    timer = setTimeout(rest, RESTING_MILLISECONDS);
  };
  const measure = (): void => {
    for (const anchor of anchors) anchor.top = anchor.element.getBoundingClientRect().top;
  };
  const restore = (): void => {
    if (!anchors.at(-1)?.element.checkVisibility()) letGo();
    for (const { element, scroller, top } of anchors) {
      const moved = element.getBoundingClientRect().top - top;
      if (Math.abs(moved) >= 1) scrollBy(scroller, moved);
    }
  };
  const early = { capture: true, passive: true };
  addEventListener("pointermove", point, early);
  addEventListener("scroll", measure, early);
  // What the person does themselves may move things.
  for (const type of ["click", "keydown", "wheel", "touchmove", "resize", "hashchange"])
    addEventListener(type, letGo, early);
  new MutationObserver(restore).observe(document.body, { childList: true, characterData: true, subtree: true });
}
