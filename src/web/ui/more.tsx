import type { VNode } from "preact";

interface Props {
  /** Where the page on show starts, unless it is the first. */
  cursor: string | undefined;
  next: string | undefined;
  /** What the next page has, such as "12 more files". */
  words: string;
  onTurn(cursor: string | undefined): void;
}

/** The end of a list that is cut. */
export function More({ cursor, next, words, onTurn }: Props): VNode | null {
  if (!cursor && !next) return null;
  return (
    <div class="row slim">
      {cursor && (
        <button type="button" onClick={() => onTurn(undefined)}>
          Back to the start
        </button>
      )}
      {next && (
        <button type="button" onClick={() => onTurn(next)}>
          {words}
        </button>
      )}
    </div>
  );
}
