/** What a formatter may add, drop or swap. */
const LAYOUT = /[\s"'`;,()]/g;
/** A shorter line turns up inside others by chance. */
const DISTINCT_CHARACTERS = 8;
const MOST_SEARCHES = 200;
/** Fewer lines than this go when someone merely reworks a passage. */
const MISSED_LINES = 3;

/** A file's content. Null if there is no such file. */
export type Version = Buffer | null;

function linesOf(version: Version, layout = LAYOUT): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of version?.toString("latin1").split("\n") ?? []) {
    const bare = line.replace(layout, "");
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

export function differOnlyInLayout(left: Version, right: Version): boolean {
  return !!left && !!right && bareText(left) === bareText(right);
}

function bareText(version: Version): string {
  return version?.toString("latin1").replace(LAYOUT, "") ?? "";
}

export function hasShrunk(worked: Version, now: Version): boolean {
  const [before = 0, after = 0] = [worked, now].map((each) =>
    [...linesOf(each).values()].reduce((sum, count) => sum + count, 0),
  );
  return before - after >= MISSED_LINES;
}

/**
 * How much of the work that turned `base` into `worked` is still in `now`, from 0 to 1. The work is the lines that
 * it added, or else those that it removed. Formatting them, or wrapping them anew, takes none of it away.
 */
export function survivingShare(base: Version, worked: Version, now: Version): number {
  if (isSame(worked, now)) return 1;
  if (!worked || !now || worked.includes(0) || isSame(base, now)) return 0;
  // Where the work is the layout, as an indent in Python may be, that has to count.
  const layout = differOnlyInLayout(base, worked) ? /\r/g : LAYOUT;
  const [before, after, present] = [linesOf(base, layout), linesOf(worked, layout), linesOf(now, layout)];
  const gain = (line: string): number => (present.get(line) ?? 0) - (before.get(line) ?? 0);
  const added = surplus(after, before);
  if (added.length === 0) {
    const removed = surplus(before, after);
    return removed.length === 0 ? 1 : removed.filter((line) => gain(line) < 0).length / removed.length;
  }
  const [baseText = "", text = ""] = [base, now].map(bareText);
  const missing = added.filter((line) => gain(line) <= 0);
  const searched = missing.slice(0, MOST_SEARCHES);
  const rewrapped = searched.filter(
    (line) => line.length >= DISTINCT_CHARACTERS && text.includes(line) && !baseText.includes(line),
  );
  return 1 - (missing.length * (1 - rewrapped.length / Math.max(1, searched.length))) / added.length;
}
