/** What a formatter may add, drop or swap. */
const LAYOUT = /[\s"'`;,()]/g;
/** A shorter line turns up inside others by chance. */
const DISTINCT_CHARACTERS = 8;
const MOST_SEARCHES = 200;

/** A file's content. Null if there is no such file. */
export type Version = Buffer | null;

function linesOf(version: Version): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of version?.toString("latin1").split("\n") ?? []) {
    const bare = line.replace(LAYOUT, "");
    if (bare) counts.set(bare, (counts.get(bare) ?? 0) + 1);
  }
  return counts;
}

function surplus(lines: Map<string, number>, over: Map<string, number>): string[] {
  return [...lines].filter(([line, count]) => count > (over.get(line) ?? 0)).map(([line]) => line);
}

export function isSame(left: Version, right: Version): boolean {
  return left && right ? left.equals(right) : left === right;
}

/**
 * How much of the work that turned `base` into `worked` is still in `now`, from 0 to 1. The work is the lines that
 * it added, or else those that it removed. Formatting them, or wrapping them anew, takes none of it away.
 */
export function survivingShare(base: Version, worked: Version, now: Version): number {
  if (isSame(worked, now)) return 1;
  if (!worked || !now || worked.includes(0) || isSame(base, now)) return 0;
  const [before, after, present] = [linesOf(base), linesOf(worked), linesOf(now)];
  const gain = (line: string): number => (present.get(line) ?? 0) - (before.get(line) ?? 0);
  const added = surplus(after, before);
  if (added.length === 0) {
    const removed = surplus(before, after);
    return removed.length === 0 ? 1 : removed.filter((line) => gain(line) < 0).length / removed.length;
  }
  const [baseText = "", text = ""] = [base, now].map((version) => version?.toString("latin1").replace(LAYOUT, ""));
  const missing = added.filter((line) => gain(line) <= 0);
  const searched = missing.slice(0, MOST_SEARCHES);
  const rewrapped = searched.filter(
    (line) => line.length >= DISTINCT_CHARACTERS && text.includes(line) && !baseText.includes(line),
  );
  return 1 - (missing.length * (1 - rewrapped.length / Math.max(1, searched.length))) / added.length;
}
