import { PostbookError, quoted } from "../errors.js";
import { Room } from "./fit.js";

/** The groups of a cursor that has this form. Undefined if none was given. */
export function parseCursor(
  cursor: string | undefined,
  form: RegExp,
  source = "next_cursor of the page before",
): string[] | undefined {
  if (!cursor?.trim()) return undefined;
  const groups = form.exec(cursor.trim())?.slice(1);
  if (groups) return groups;
  throw new PostbookError("invalid_input", `${quoted(cursor)} is not a cursor.`, `Pass the ${source}.`);
}

/** The leading items that fit beside the cursor of the next, and at least one. */
export function pageOf<Item>(
  items: Item[],
  characters: number,
  cursorAt: (index: number) => string,
): { page: Item[]; next_cursor?: string } {
  let page = new Room(characters).takePage(items);
  while (page.length < items.length) {
    const next_cursor = cursorAt(page.length);
    if (page.length === 1 || new Room(characters).take([page, next_cursor])) return { page, next_cursor };
    page = page.slice(0, -1);
  }
  return { page };
}

type Lists = Record<string, unknown[] | undefined>;
export type Omitted<Named> = { [Name in keyof Named & string as `${Name}_omitted`]?: number };

/** The form of a cursor over several lists: how many items of each have been given. */
export const LIST_COUNTS = /^(\d{1,9}(?:\.\d{1,9}){0,3})$/;

/** The next items of several lists that share their room. `counts` says where the page after it starts. */
export function pageOfLists<Named extends Lists>(
  lists: Named,
  characters: number,
  from = "",
): { page: Named & Omitted<Named>; counts?: string } {
  const starts = from.split(".").map(Number);
  const room = new Room(characters);
  const page: Record<string, unknown> = {};
  let [isEmpty, hasMore] = [true, false];
  const ends = Object.entries(lists).map(([name, all], index) => {
    const start = starts[index] ?? 0;
    if (!all) return start;
    const rest = all.slice(start);
    const taken = isEmpty ? room.takePage(rest) : room.takeLeading(rest);
    page[name] = taken;
    if (taken.length < rest.length) page[`${name}_omitted`] = rest.length - taken.length;
    isEmpty &&= taken.length === 0;
    hasMore ||= taken.length < rest.length;
    return start + taken.length;
  });
  return { page: page as Named & Omitted<Named>, ...(hasMore && { counts: ends.join(".") }) };
}
