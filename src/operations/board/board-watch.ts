import type { Draft } from "../../events/event.js";
import { comparisonOf } from "../../globs/comparison.js";
import { hasWildcard } from "../../globs/glob.js";
import { LIMITS } from "../../limits.js";
import * as board from "../../projections/board.js";
import * as inbox from "../../projections/inbox.js";
import type { Context } from "../context.js";
import { FLAG, OR_EMPTY, TEXT } from "../input/fields.js";
import { namedItems } from "../input/named-items.js";
import { command } from "../operation.js";
import { ensureScope, KEY, placeForScope, scopeOf, tidyKey } from "./scope.js";

export const KEYS = { type: "array", items: KEY, maxItems: LIMITS.watchedKeys } as const;

export const boardWatch = command({
  name: "board_watch",
  description: "Get mail whenever someone else changes these board keys or globs, until you stop.",
  access: "named",
  openTo: ["session", "account"],
  tool: { group: "board", order: 3, effect: "sets" },
  fields: { keys: { ...KEYS, items: { ...KEY, ...OR_EMPTY } }, stop: FLAG, scope: TEXT },
  usesPlace: placeForScope,

  decide({ keys = [], stop, ...input }, context): Draft[] {
    const { scope, drafts } = ensureScope(input.scope, context);
    const watched = watchedBy(scope, context);
    const given = [...new Set((stop ? namedItems("keys", keys) : keys.filter(Boolean)).map(tidyKey))];
    const patterns = stop
      ? watched.filter((pattern) => given.length === 0 || given.includes(pattern))
      : given.filter((pattern) => !watched.includes(pattern));
    if (patterns.length === 0) return [];
    // Patterns that are past the limits must fail here, and not cost every later write.
    if (!stop && patterns.some(hasWildcard)) {
      const globs = [...patterns, ...watched].filter(hasWildcard).map((path) => ({ path, exact: "keys" as const }));
      comparisonOf(context).requireLight(globs, "Stop some watches, or watch a few wider globs.");
    }
    return [...drafts, { type: stop ? "board.unwatched" : "board.watched", data: { scope, patterns } }];
  },

  result: (_events, { scope }, context): { watching: string[]; unread: number } => ({
    watching: watchedBy(scopeOf(scope, context), context),
    unread: inbox.unreadCount(context.tables, context.actor.id),
  }),

  brief: ({ watching }) => ({ watching }),
});

function watchedBy(scope: string, { tables, actor }: Context): string[] {
  return board
    .watches(tables, scope)
    .filter(({ agent }) => agent === actor.id)
    .map(({ pattern }) => pattern);
}
