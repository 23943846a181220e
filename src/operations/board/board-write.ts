import { PostbookError, quoted } from "../../errors.js";
import type { Draft, LoggedEvent } from "../../events/event.js";
import { comparisonOf } from "../../globs/comparison.js";
import { hasWildcard } from "../../globs/glob.js";
import * as board from "../../projections/board.js";
import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import { briefly } from "../brief.js";
import { quotedName } from "../changes/words.js";
import type { Context } from "../context.js";
import { FLAG, OR_EMPTY, PROSE } from "../input/fields.js";
import { audienceLabel } from "../mail/addresses.js";
import { notice } from "../mail/notice.js";
import { command } from "../operation.js";
import { ensureScope, KEY, placeForScope, SCOPE, scopeOf, tidyKey } from "./scope.js";

export interface Written {
  key: string;
  version: number;
  deleted?: true;
  /** The watchers who were told. */
  notified: string[];
  unread: number;
}

export const boardWrite = command({
  name: "board_write",
  description: "Set or delete a key on the shared board: plans, decisions, results.",
  access: "named",
  openTo: ["session", "account"],
  tool: { group: "board", order: 1, effect: "sets" },
  fields: {
    key: KEY,
    value: { ...PROSE, ...OR_EMPTY },
    delete: FLAG,
    if_version: { type: "integer", minimum: 0, description: "Only if still this version; 0: only if new" },
    scope: SCOPE,
  },
  required: ["key"],
  usesPlace: placeForScope,

  decide({ if_version, ...input }, context): Draft[] {
    const value = input.delete ? input.value || undefined : input.value;
    if ((value !== undefined) === Boolean(input.delete)) {
      throw new PostbookError("invalid_input", "Give either a value or delete.", "An empty value is allowed.");
    }
    const key = tidyKey(input.key);
    const { scope, drafts } = ensureScope(input.scope, context);
    const current = board.current(context.tables, scope, key);
    if (if_version !== undefined && if_version !== (current?.version ?? 0)) throw conflict(key, if_version, current);

    // A compare-and-set always takes a version, so that of two with the same value only one succeeds.
    const isSame = current
      ? if_version === undefined && value !== undefined && context.log.content(current.seq)?.value === value
      : input.delete;
    return isSame ? [] : [...drafts, ...change(scope, key, value, context)];
  },

  result(events, input, context): Written {
    const { tables, actor } = context;
    const key = tidyKey(input.key);
    const changed = events.find(({ type }) => type.startsWith("board.")) as LoggedEvent<"board.written"> | undefined;
    const told = events.flatMap((event) => (event.type === "message.sent" ? event.data.recipients : []));
    return {
      key,
      version: (changed?.data ?? board.history(tables, scopeOf(input.scope, context), key, 1)[0])?.version ?? 0,
      ...(input.delete && { deleted: true }),
      notified: told.map((agent) => roster.nameOf(tables, agent)),
      unread: inbox.unreadCount(tables, actor.id),
    };
  },

  brief: ({ version, notified }) => briefly({ version, notified }),
});

/** Writes a key, or without a value deletes it, and tells every watcher but the writer. */
export function change(scope: string, key: string, value: string | undefined, context: Context): Draft[] {
  const { tables, actor } = context;
  // Versions go on after a deletion, so an old if_version can never match again.
  const data = { scope, key, version: (board.history(tables, scope, key, 1)[0]?.version ?? 0) + 1 };
  const changed: Draft =
    value === undefined ? { type: "board.deleted", data } : { type: "board.written", data, content: { value } };
  const watchers = board
    .watches(tables, scope)
    .filter(({ agent, pattern }) => agent !== actor.id && isWatched(key, pattern, context))
    .map(({ agent }) => agent)
    .filter((agent) => !roster.byId(tables, agent)?.is_retired);
  if (watchers.length === 0) return [changed];

  const deed = `${roster.nameOf(tables, actor.id)} ${value === undefined ? "deleted" : "wrote"}`;
  const next = value === undefined ? "" : " Read it with board_read.";
  const body = `${deed} ${key} (version ${data.version}, scope ${audienceLabel(scope, tables)}).${next}`;
  const said = `${deed} a board key that you watch: ${quotedName(key)}.${next}`;
  return [changed, notice("board", [...new Set(watchers)], `Board: ${key}`, body, { said })];
}

/** Others' watches never stop a write. Past the budget, a notice too many is better than one that is lost. */
function isWatched(key: string, pattern: string, context: Context): boolean {
  if (pattern === key) return true;
  if (!hasWildcard(pattern) && !pattern.includes("\\")) return false;
  const comparison = comparisonOf(context);
  return comparison.budget.attempt(() => comparison.covers({ path: pattern, exact: "keys" }, key.split("/"))) ?? true;
}

function conflict(key: string, expected: number, current: board.Version | undefined): PostbookError {
  const found = current ? `is at version ${current.version}` : "does not exist";
  return new PostbookError(
    "version_conflict",
    `${quoted(key)} ${found}, and you expected ${expected === 0 ? "it to be new" : `version ${expected}`}. Nothing was written.`,
    `Read it again, apply your change to that, and write with if_version ${current?.version ?? 0}.`,
  );
}
