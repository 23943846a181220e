import { PostbookError } from "../../errors.js";
import { MESSAGE_TYPES } from "../../events/catalog.js";
import type { LoggedEvent } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import * as board from "../../projections/board.js";
import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import { proseOf, tag } from "../../projections/search/entry.js";
import * as index from "../../projections/search/index.js";
import { phrasesOf } from "../../projections/search/query.js";
import { snippetOf } from "../../projections/search/snippet.js";
import * as threads from "../../projections/threads.js";
import { repositoryHere } from "../agents/placement.js";
import { type EntryView, entryView } from "../board/entry-view.js";
import { ownScopes } from "../board/scope.js";
import type { Context } from "../context.js";
import { PAGE_SIZE, TEXT } from "../input/fields.js";
import { parseMoment } from "../input/time.js";
import { query } from "../operation.js";
import { audienceLabel, requireParty } from "./addresses.js";
import { headerOf, type MessageHeader } from "./message-view.js";

const DEFAULT_LIMIT = 20;

export interface MessageHit extends MessageHeader {
  kind: "message";
  snippet: string;
}

export interface BoardHit extends Omit<EntryView, "value"> {
  kind: "board";
  scope: string;
  snippet: string;
}

export interface Found {
  results: (MessageHit | BoardHit)[];
  /** Older matches exist beyond the limit. */
  more?: true;
  unread: number;
}

export const search = query({
  name: "search",
  description: 'Search your threads and the board, newest first. Plain words or "a phrase"; code and paths work.',
  access: "named",
  openTo: ["session", "actor", "account", "reader"],
  tool: { group: "mail", order: 12, effect: "reads" },
  fields: {
    query: { ...TEXT, maxLength: LIMITS.queryCharacters },
    from: TEXT,
    type: { type: "string", enum: MESSAGE_TYPES },
    work_item: TEXT,
    since: { ...TEXT, description: "Time, or 2h, 7d" },
    limit: PAGE_SIZE,
  },
  required: ["query"],
  usesPlace: () => "any",

  run({ query: words, from, type, work_item, since, limit = DEFAULT_LIMIT }, context): Found {
    const { tables, log, actor, now } = context;
    if (words.trim() === "") throw new PostbookError("invalid_input", "query is empty.", "Give the words to look for.");
    const earliest = since === undefined ? 0 : parseMoment("since", since, now);
    const phrases = phrasesOf(words);
    const tags = [
      ...(actor.kind === "director" ? [] : [visibleTo(context)]),
      ...(from === undefined ? [] : [[tag.sender(requireParty(from, context))]]),
      ...(type === undefined ? [] : [[tag.type(type)]]),
      ...(work_item === undefined ? [] : [[tag.workItem(work_item.trim())]]),
    ];
    const hits: Found["results"] = [];
    for (const seq of phrases.length === 0 ? [] : index.find(tables, log, { phrases, tags, pageSize: limit + 1 })) {
      const event = log.at(seq) as LoggedEvent<"message.sent" | "board.written">;
      if (Date.parse(event.time) < earliest) break;
      const hit = hitOf(event, phrases, context);
      if (hit && hits.push(hit) > limit) break;
    }
    return {
      results: hits.slice(0, limit),
      ...(hits.length > limit && { more: true }),
      unread: inbox.unreadCount(tables, actor.id),
    };
  },
});

/** Undefined for a board value that has since been replaced or deleted. */
function hitOf(
  event: LoggedEvent<"message.sent" | "board.written">,
  phrases: string[],
  context: Context,
): MessageHit | BoardHit | undefined {
  if (event.type === "message.sent") {
    const content = context.log.content(event.seq);
    return {
      kind: "message",
      ...headerOf(event, context, content),
      snippet: snippetOf(proseOf(content ?? {}), phrases),
    };
  }
  const current = board.current(context.tables, event.data.scope, event.data.key);
  if (current?.seq !== event.seq) return undefined;
  const { value, ...entry } = entryView(current, context);
  const scope = audienceLabel(current.scope, context.tables);
  return { kind: "board", ...entry, scope, snippet: snippetOf(value ?? "", phrases) };
}

/** A thread's earlier messages were indexed before a joiner was in it, so they are found by the thread. */
function visibleTo(context: Context): string[] {
  const { tables, actor } = context;
  return [
    tag.member(actor.id),
    ...threads.threadsJoinedBy(tables, actor.id).map(tag.thread),
    ...ownScopes(repositoryHere(context) ?? roster.byId(tables, actor.id)?.repository, context).map(tag.scope),
  ];
}
