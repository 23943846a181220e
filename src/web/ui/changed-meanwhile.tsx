import type { VNode } from "preact";
import type { Draft } from "../data/use-draft.js";
import { Folded } from "./folded.js";

interface Props<Values> {
  draft: Draft<Values>;
  name: keyof Values & string;
  present: string;
}

/** Someone else has changed a field that is being edited. Saving is refused until the person has taken note. */
export function ChangedMeanwhile<Values>({ draft, name, present }: Props<Values>): VNode | null {
  if ((draft.seen[name] ?? present) === present) return null;
  return (
    <div class="notice warn stack tight">
      <p>The {name} has been changed since you began to edit it. It is now:</p>
      <Folded text={present || "(empty)"}>{(shown) => <p class="verbatim">{shown}</p>}</Folded>
      <button type="button" onClick={draft.catchUp}>
        Go on with mine
      </button>
    </div>
  );
}
