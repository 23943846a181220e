/** Room for the few short fields that are added to a result after its lists are filled. */
const RESERVE_CHARACTERS = 200;

export function jsonLength(value: unknown): number {
  return JSON.stringify(value).length;
}

/** The characters that are left of a result's limit. */
export class Room {
  private left: number;

  constructor(characters: number) {
    this.left = characters - RESERVE_CHARACTERS;
  }

  /** Counts `value` against the limit if it fits, and says whether it did. */
  take(value: unknown): boolean {
    if (this.left === Number.POSITIVE_INFINITY) return true;
    const needed = jsonLength(value) + 1;
    if (needed > this.left) return false;
    this.left -= needed;
    return true;
  }

  /** As many of the leading items as fit. */
  takeLeading<Item>(items: Item[]): Item[] {
    const misfit = items.findIndex((item) => !this.take(item));
    return misfit < 0 ? items : items.slice(0, misfit);
  }

  /** The longest start of `text` that fits once it is escaped. */
  takeStart(text: string): string {
    if (this.take(text)) return text;
    let start = startOf(text, this.left);
    while (start !== "" && !this.take(start)) {
      start = startOf(start, Math.min(start.length - 1, (start.length * this.left) / jsonLength(start)));
    }
    return start;
  }
}

/** At most `length` UTF-16 units, never ending in half a character. */
export function startOf(text: string, length: number): string {
  const start = text.slice(0, Math.max(0, length));
  return /[\ud800-\udbff]/.test(start.slice(-1)) ? start.slice(0, -1) : start;
}

/** Shortens the longest list of a result that is over the limit, and says how many items it left out. */
export function fitResult<Result extends object>(result: Result, characters: number): Result {
  if (characters === Number.POSITIVE_INFINITY || jsonLength(result) <= characters) return result;
  const lists = Object.entries(result).filter(([, value]) => Array.isArray(value) && value.length > 0);
  const [longest] = lists.sort(([, left], [, right]) => jsonLength(right) - jsonLength(left));
  if (!longest) return result;
  const [name, items] = longest as [string, unknown[]];
  const kept = new Room(characters - jsonLength({ ...result, [name]: [] })).takeLeading(items);
  return fitResult({ ...result, [name]: kept, [`${name}_omitted`]: items.length - kept.length }, characters);
}
