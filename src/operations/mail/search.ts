import { PostbookError } from "../../errors.js";
import { MESSAGE_TYPES } from "../../events/catalog.js";
import { LIMITS } from "../../limits.js";
import * as inbox from "../../projections/inbox.js";
import { proseOf, tag } from "../../projections/search/entry.js";
import * as index from "../../projections/search/index.js";
import { phrasesOf } from "../../projections/search/query.js";
import { snippetOf } from "../../projections/search/snippet.js";
import * as threads from "../../projections/threads.js";
import { requireAgent } from "../agents/names.js";
import type { Context } from "../context.js";
import { PAGE_SIZE, TEXT } from "../input/fields.js";
import { parseMoment } from "../input/time.js";
import { query } from "../operation.js";
import { messageAt } from "./message.js";
import { headerOf, type MessageHeader } from "./message-view.js";

const DEFAULT_LIMIT = 20;

export interface MessageHit extends MessageHeader {
  kind: "message";
  snippet: string;
}

export interface Found {
  results: MessageHit[];
  /** Older matches exist beyond the limit. */
  more?: true;
  unread: number;
}

export const search = query({
  name: "search",
  description: 'Search your threads, newest first. Plain words or "a phrase"; code and paths work.',
  access: "named",
  fields: {
    query: { ...TEXT, maxLength: LIMITS.queryCharacters },
    from: TEXT,
    type: { type: "string", enum: MESSAGE_TYPES },
    work_item: TEXT,
    since: { ...TEXT, description: "Time, or 2h, 7d" },
    limit: PAGE_SIZE,
  },
  required: ["query"],

  run({ query: words, from, type, work_item, since, limit = DEFAULT_LIMIT }, context): Found {
    const { tables, log, actor, now } = context;
    if (words.trim() === "") throw new PostbookError("invalid_input", "query is empty.", "Give the words to look for.");
    const earliest = since === undefined ? 0 : parseMoment("since", since, now);
    const phrases = phrasesOf(words);
    const tags = [
      ...(actor.kind === "director" ? [] : [visibleTo(context)]),
      ...(from === undefined ? [] : [[tag.sender(requireAgent(tables, from).id)]]),
      ...(type === undefined ? [] : [[tag.type(type)]]),
      ...(work_item === undefined ? [] : [[tag.workItem(work_item.trim())]]),
    ];
    const found = (phrases.length === 0 ? [] : index.find(tables, log, { phrases, tags, limit: limit + 1 }))
      .map((seq) => messageAt(seq, context))
      .filter(({ time }) => Date.parse(time) >= earliest);
    return {
      results: found.slice(0, limit).map((message) => {
        const content = log.content(message.seq);
        return {
          kind: "message",
          ...headerOf(message, context, content),
          snippet: snippetOf(proseOf(content ?? {}), phrases),
        };
      }),
      ...(found.length > limit && { more: true }),
      unread: inbox.unreadCount(tables, actor.id),
    };
  },
});

/** A thread's earlier messages were indexed before a joiner was in it, so they are found by the thread. */
function visibleTo({ tables, actor }: Context): string[] {
  return [tag.member(actor.id), ...threads.threadsJoinedBy(tables, actor.id).map(tag.thread)];
}
