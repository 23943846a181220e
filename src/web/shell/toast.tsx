import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useCell } from "../data/cell.js";
import { toast } from "../data/toast.js";

const SHOWN_MILLISECONDS = 4000;

/** A popover, since only that is drawn over an open dialog. */
export function Toast(): VNode {
  const current = useCell(toast);
  const element = useRef<HTMLOutputElement>(null);
  useEffect(() => {
    element.current?.togglePopover(current !== null);
    const timer = setTimeout(() => toast.set(null), SHOWN_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [current]);
  return (
    <output ref={element} class="toast" popover="manual">
      {current?.text}
    </output>
  );
}
