import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { UNSEEN } from "./unseen.js";
import { count } from "./words.js";

const START = /^(?:[^\n]{0,100}\n?){0,24}/u;
/** Each is drawn as its code, which takes the room of a word. */
const SHOWN_UNSEEN = 100;

function startOf(text: string): string {
  return (START.exec(text)?.[0] ?? text).split(UNSEEN, 2 * SHOWN_UNSEEN).join("");
}

interface Props {
  text: string;
  children(shown: string): ComponentChildren;
}

/** A long text shows its start until the rest is asked for. It then scrolls by itself, so what follows stays near. */
export function Folded({ text, children }: Props): VNode {
  const [isUnfolded, setIsUnfolded] = useState(false);
  const start = useMemo(() => startOf(text), [text]);
  const isLong = start.length < text.length;
  return (
    <div class="fold">
      <div class={isLong && isUnfolded ? "unfolded" : undefined} tabIndex={isLong && isUnfolded ? 0 : undefined}>
        {children(isUnfolded ? text : start)}
      </div>
      {isLong && (
        <button type="button" aria-expanded={isUnfolded} onClick={() => setIsUnfolded(!isUnfolded)}>
          {isUnfolded ? "Fold it again" : `Folded: show ${count(text.length - start.length, "more character")}`}
        </button>
      )}
    </div>
  );
}
