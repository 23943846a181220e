import { type ComponentChildren, toChildArray, type VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { RESTING_MILLISECONDS } from "./pointer-anchor.js";

/** A finger leaves after every tap. */
const LEFT_MILLISECONDS = 1000;

/**
 * A list in which nothing moves under the pointer. While that is over it, or a reply is typed in it, a row that goes
 * leaves its room, and a new one comes last. Each child has a key and draws one element.
 */
export function Steady({ class: name, children }: { class?: string; children: ComponentChildren }): VNode {
  const element = useRef<HTMLDivElement>(null);
  const heights = useRef(new Map<unknown, number>());
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const [isPointedAt, setIsPointedAt] = useState(false);
  const isTypedIn = !!element.current?.querySelector("textarea:focus");

  const rows = new Map((toChildArray(children) as VNode[]).map((row) => [row.key, row]));
  const keys = [...new Set([...(isPointedAt || isTypedIn ? heights.current.keys() : []), ...rows.keys()])];
  const measure = (): void => {
    const drawn = element.current?.children;
    heights.current = new Map(keys.map((key, index) => [key, drawn?.[index]?.getBoundingClientRect().height ?? 0]));
  };
  useLayoutEffect(measure);
  useEffect(() => () => clearTimeout(timer.current), []);
  const holdFor = (milliseconds: number) => (): void => {
    setIsPointedAt(true);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setIsPointedAt(false), milliseconds);
  };
  return (
    <div
      ref={element}
      class={name}
      onPointerMove={holdFor(RESTING_MILLISECONDS)}
      onPointerDown={measure}
      onPointerLeave={holdFor(LEFT_MILLISECONDS)}
    >
      {keys.map(
        (key) =>
          rows.get(key) ?? <div key={`gone ${key}`} class="gone" style={{ height: `${heights.current.get(key)}px` }} />,
      )}
    </div>
  );
}
