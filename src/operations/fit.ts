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

  /** The same, but never none of them: a page that is empty gets nobody any further. */
  takePage<Item>(items: Item[]): Item[] {
    const taken = this.takeLeading(items);
    return taken.length > 0 ? taken : items.slice(0, 1);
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

/** Shortens a result that is over the limit, from its longest field down, and says how much of each it left out. */
export function fitResult<Result extends object>(result: Result, characters: number): Result {
  if (characters === Number.POSITIVE_INFINITY || jsonLength(result) <= characters) return result;
  const fitted: Record<string, unknown> = { ...(result as object) };
  const fields = Object.entries(fitted)
    .map(([name, value]) => ({ name, value, length: jsonLength(value ?? null) }))
    .sort((left, right) => right.length - left.length);
  // No field gives way entirely for another that is too long as well.
  const leastShare = characters / (2 * fields.length);
  for (const { name, value, length } of fields) {
    const excess = jsonLength(fitted) - characters;
    if (excess <= 0 || length <= leastShare) break;
    const { kept, omitted } = shorten(value, Math.max(length - excess, leastShare));
    fitted[name] = kept;
    if (omitted > 0) fitted[`${name}_omitted`] = omitted + Number(fitted[`${name}_omitted`] ?? 0);
  }
  return fitted as Result;
}

function shorten(value: unknown, characters: number): { kept: unknown; omitted: number } {
  if (typeof value === "string") {
    const kept = new Room(characters).takeStart(value);
    return { kept, omitted: value.length - kept.length };
  }
  if (typeof value !== "object" || value === null) return { kept: value, omitted: 0 };
  if (!Array.isArray(value)) return { kept: fitResult(value, characters), omitted: 0 };
  const kept = new Room(characters).takeLeading(value);
  const first =
    kept.length === 0 && typeof value[0] === "object" && fitResult(value[0], characters - RESERVE_CHARACTERS);
  if (first && new Room(characters + 1).take(first)) kept.push(first);
  return { kept, omitted: value.length - kept.length };
}
