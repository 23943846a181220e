import { PostbookError, quoted } from "../../errors.js";
import * as board from "../../projections/board.js";
import * as inbox from "../../projections/inbox.js";
import type { QueryContext } from "../context.js";
import { jsonLength, Room, startOf } from "../fit.js";
import { FLAG, LABEL, PAGE_SIZE, TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { mapInSteps, type Steps, weightOfText } from "../steps.js";
import { briefEntry, type EntryView, entryView } from "./entry-view.js";
import { KEY, placeForScope, scopeOf, tidyKey } from "./scope.js";

const DEFAULT_LIMIT = 100;
const PREVIEW_CHARACTERS = 200;

export interface EntryPage {
  /** Keys in order, or one key's versions, newest first. A long value is cut. */
  entries: EntryView[];
  next_cursor?: string;
}

export interface EntryRead extends EntryView {
  next_offset?: number;
}

/** One entry for `key`, and `entries` for a list or a history. */
export type BoardReading = Partial<EntryRead & EntryPage> & { unread: number };

export const boardRead = query({
  name: "board_read",
  description: "Read a board key, an old version or its history. Without key, list keys by prefix.",
  access: "anyone",
  openTo: ["session", "account", "reader"],
  tool: { group: "board", order: 2, effect: "reads", unlisted: ["limit", "deleted"] },
  fields: {
    key: KEY,
    prefix: LABEL,
    version: { type: "integer", minimum: 1 },
    history: FLAG,
    deleted: { ...FLAG, description: "Without key, list the keys that are deleted" },
    scope: TEXT,
    offset: { type: "integer", minimum: 0 },
    cursor: TEXT,
    limit: PAGE_SIZE,
  },
  usesPlace: placeForScope,

  *run(
    { prefix, version, history, offset = 0, cursor, limit = DEFAULT_LIMIT, ...input },
    context,
  ): Steps<BoardReading> {
    const { tables, actor } = context;
    const scope = scopeOf(input.scope, context);
    const unread = inbox.unreadCount(tables, actor.id);
    if (input.key === undefined) {
      if (version !== undefined || history)
        throw new PostbookError("invalid_input", "Versions belong to a key.", "Give key too.");
      const found = (input.deleted ? board.listDeleted : board.list)(
        tables,
        scope,
        prefix?.trim() ?? "",
        limit + 1,
        cursor,
      );
      return { ...(yield* listOf(found, limit, "key", context)), unread };
    }

    const key = tidyKey(input.key);
    const versions = board.history(tables, scope, key, history ? limit + 1 : 1, Number(cursor) || version);
    const [found] = versions;
    if (found && history) return { ...(yield* listOf(versions, limit, "version", context)), unread };
    if (!found || (version === undefined ? found.deleted : found.version !== version))
      throw missing(key, version, found);
    return { ...partOf(entryView(found, context), offset, context), unread };
  },

  brief: ({ entries, key: _, ...entry }) => (entries ? { entries: entries.map(briefEntry) } : briefEntry(entry)),
});

function* listOf(
  found: board.Version[],
  limit: number,
  order: "key" | "version",
  context: QueryContext,
): Steps<EntryPage> {
  const previews = yield* mapInSteps(
    found.slice(0, limit),
    (version) => previewOf(entryView(version, context)),
    ({ seq }) => weightOfText(seq, context),
  );
  // The cursor is a key, which may need more room than a preview.
  const cursorRoom = Math.max(0, ...found.map((version) => jsonLength(version[order])));
  const entries = new Room(context.resultCharacters - cursorRoom).takePage(previews);
  const next = found[entries.length];
  return { entries, ...(next && { next_cursor: String(next[order]) }) };
}

function previewOf(entry: EntryView): EntryView {
  const isLong = entry.value !== null && entry.value.length > PREVIEW_CHARACTERS;
  return isLong ? { ...entry, value: startOf(entry.value as string, PREVIEW_CHARACTERS), truncated: true } : entry;
}

function partOf(entry: EntryView, offset: number, { resultCharacters }: QueryContext): EntryRead {
  if (entry.value === null) return entry;
  const room = new Room(resultCharacters);
  room.take({ ...entry, value: "" });
  const value = room.takeStart(entry.value.slice(offset));
  const end = offset + value.length;
  return { ...entry, value, ...(end < entry.value.length && { truncated: true, next_offset: end }) };
}

function missing(key: string, version: number | undefined, latest: board.Version | undefined): PostbookError {
  if (!latest) {
    return new PostbookError(
      "not_found",
      `There is no key ${quoted(key)} in this scope.`,
      "List the keys (`postbook board list`, or board_read without key), check the scope, or wait for the key.",
    );
  }
  const cause = version === undefined ? `was deleted at version ${latest.version}` : `has no version ${version}`;
  return new PostbookError("not_found", `${quoted(key)} ${cause}.`, "Its history lists the versions that it has.");
}
