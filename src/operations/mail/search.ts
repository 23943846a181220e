import { PostbookError } from "../../errors.js";
import { MESSAGE_TYPES } from "../../events/catalog.js";
import type { LoggedEvent } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import * as board from "../../projections/board.js";
import * as inbox from "../../projections/inbox.js";
import * as lookups from "../../projections/lookups.js";
import * as roster from "../../projections/roster.js";
import { proseOf, tag } from "../../projections/search/entry.js";
import * as index from "../../projections/search/index.js";
import { phrasesOf } from "../../projections/search/query.js";
import { snippetOf } from "../../projections/search/snippet.js";
import * as threads from "../../projections/threads.js";
import { repositoryHere } from "../agents/placement.js";
import { briefEntry, type EntryView, entryView } from "../board/entry-view.js";
import { ownScopes } from "../board/scope.js";
import type { Context } from "../context.js";
import { Room } from "../fit.js";
import { PAGE_SIZE, TEXT } from "../input/fields.js";
import { parseMoment } from "../input/time.js";
import { query } from "../operation.js";
import { parseCursor } from "../paging.js";
import { Pace, type Steps, weightOfText } from "../steps.js";
import { audienceLabel, requireParty } from "./addresses.js";
import { briefMessage } from "./brief-message.js";
import { mayRead } from "./message.js";
import { headerOf, type MessageHeader } from "./message-view.js";

const DEFAULT_LIMIT = 20;
/** The index compares every hit with every tag, so past this many it is quicker to look at the hits themselves. */
const MOST_TAGS = 200;

type Searchable = LoggedEvent<"message.sent" | "board.written">;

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
  /** Those within the limit that did not fit. */
  results_omitted?: number;
  /** Older matches exist, and `next_cursor` leads to them. */
  more?: true;
  next_cursor?: string;
  unread: number;
}

export const search = query({
  name: "search",
  description: 'Search your threads and the board, newest first. Words or "a phrase".',
  access: "named",
  openTo: ["session", "actor", "account", "reader"],
  tool: { group: "mail", order: 12, effect: "reads", unlisted: ["agent"] },
  fields: {
    query: { ...TEXT, maxLength: LIMITS.queryCharacters },
    from: TEXT,
    agent: { ...TEXT, description: "Only what this agent has sent, received or written" },
    type: { type: "string", enum: MESSAGE_TYPES },
    work_item: TEXT,
    since: { ...TEXT, description: "Time, or 2h, 7d" },
    limit: PAGE_SIZE,
    cursor: TEXT,
  },
  required: ["query"],
  usesPlace: () => "any",

  *run({ query: words, from, agent, type, work_item, since, limit = DEFAULT_LIMIT, cursor }, context): Steps<Found> {
    const { tables, log, actor, now } = context;
    if (words.trim() === "") throw new PostbookError("invalid_input", "query is empty.", "Give the words to look for.");
    const earliest = since === undefined ? 0 : parseMoment("since", since, now);
    const phrases = phrasesOf(words);
    const [before = Number.MAX_SAFE_INTEGER] = parseCursor(cursor, /^(\d{1,15})$/) ?? [];
    const visible = visibleTo(context);
    const tags = [
      ...visible.tags,
      ...(from === undefined ? [] : [[tag.sender(requireParty(from, context))]]),
      ...(agent === undefined ? [] : [tagsOfAgent(requireParty(agent, context), context)]),
      ...(type === undefined ? [] : [[tag.type(type)]]),
      ...(work_item === undefined ? [] : [[tag.workItem(work_item.trim())]]),
    ];
    const filter = { phrases, tags, before: Number(before), pageSize: limit + 1 };
    const tooOld = lookups.positionBefore(tables, earliest);
    const [pace, hits, seqs] = [new Pace(), [] as Found["results"], [] as number[]];
    for (const seq of phrases.length === 0 ? [] : index.find(tables, log, filter)) {
      if (seq <= tooOld) break;
      const event = log.at(seq) as Searchable;
      // A clock may have been wrong, so an event that is too old says nothing of those before it.
      const hit = Date.parse(event.time) >= earliest && visible.test(event) && hitOf(event, phrases, context);
      if (hit) {
        hits.push(hit);
        if (seqs.push(seq) > limit) break;
      }
      if (pace.isStepFull(hit ? weightOfText(seq, context) : 1)) yield;
    }
    const results = new Room(context.resultCharacters).takePage(hits.slice(0, limit));
    const omitted = Math.min(hits.length, limit) - results.length;
    return {
      results,
      ...(omitted > 0 && { results_omitted: omitted }),
      ...(hits.length > results.length && { more: true, next_cursor: String(seqs[results.length - 1]) }),
      unread: inbox.unreadCount(tables, actor.id),
    };
  },

  brief: ({ results }, _input, context) => ({
    results: results.map((hit) =>
      hit.kind === "message"
        ? { ...briefMessage(hit, context), snippet: hit.snippet }
        : { kind: hit.kind, scope: hit.scope, ...briefEntry(hit), snippet: hit.snippet },
    ),
  }),
});

function tagsOfAgent(agent: string, { tables }: Context): string[] {
  const joined = threads.threadsJoinedBy(tables, agent).slice(-MOST_TAGS);
  return [tag.member(agent), tag.sender(agent), ...joined.map(tag.thread)];
}

/** Undefined for a board value that has since been replaced or deleted. */
function hitOf(event: Searchable, phrases: string[], context: Context): MessageHit | BoardHit | undefined {
  if (event.type === "message.sent") {
    const content = context.log.content(event.seq);
    return {
      kind: "message",
      ...headerOf(event, context, content),
      snippet: snippetOf(proseOf(content ?? {}), phrases),
    };
  }
  if (event.type !== "board.written") return undefined;
  const current = board.current(context.tables, event.data.scope, event.data.key);
  if (current?.seq !== event.seq) return undefined;
  const { value, ...entry } = entryView(current, context);
  const scope = audienceLabel(current.scope, context.tables);
  return { kind: "board", ...entry, scope, snippet: snippetOf(value ?? "", phrases) };
}

/** What the caller may find, as tags for the index or else as a test of each hit. */
function visibleTo(context: Context): { tags: string[][]; test(event: Searchable): boolean } {
  const { tables, actor } = context;
  if (actor.kind === "director") return { tags: [], test: () => true };
  const scopes = ownScopes(repositoryHere(context) ?? roster.byId(tables, actor.id)?.repository, context);
  // A thread's earlier messages were indexed before a joiner was in it, so they are found by the thread.
  const joined = threads.threadsJoinedBy(tables, actor.id);
  if (joined.length <= MOST_TAGS)
    return { tags: [[tag.member(actor.id), ...joined.map(tag.thread), ...scopes.map(tag.scope)]], test: () => true };
  return {
    tags: [],
    test: (event) => (event.type === "message.sent" ? mayRead(event, context) : scopes.includes(event.data.scope)),
  };
}
