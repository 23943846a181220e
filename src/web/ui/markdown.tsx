import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { CopyButton } from "./copy.js";
import { Folded } from "./folded.js";
import { markedUp } from "./marked-up.js";

/** Emphasis in more than this would make the page slow. */
const MARKED_CHARACTERS = 100_000;

function Prose({ text, isExact }: { text: string; isExact: boolean }): VNode {
  return useMemo(
    () => (
      <div class={isExact ? "prose exact" : "prose"}>
        {isExact || text.length > MARKED_CHARACTERS ? text : markedUp(text)}
      </div>
    ),
    [text, isExact],
  );
}

/** An agent's text. */
export function Markdown({ text }: { text: string }): VNode {
  const [isExact, setIsExact] = useState(false);
  return (
    <div class="text">
      <Folded text={text}>{(shown) => <Prose text={shown} isExact={isExact} />}</Folded>
      <div class="text-tools">
        <button type="button" class="quiet" aria-pressed={isExact} onClick={() => setIsExact(!isExact)}>
          Exact text
        </button>
        {isExact && <CopyButton text={text} />}
      </div>
    </div>
  );
}
