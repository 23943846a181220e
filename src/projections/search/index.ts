import type { Content } from "../../events/content.js";
import { sha256 } from "../../events/hash.js";
import type { Projection } from "../runner/projection.js";
import type { Tables } from "../runner/tables.js";
import { matchAll } from "./query.js";
import { indexedText } from "./terms.js";

/**
 * Who may see an entry, and what it can be filtered by, are words in a second column. ANDed into the
 * query they cost little, where a join would look at every hit. The closing digit stops stemming.
 */
export const tag = {
  member: (agent: string): string => `m${agent}0`,
  thread: (threadSeq: number): string => `t${threadSeq}`,
  sender: (agent: string): string => `s${agent}0`,
  type: (type: string): string => `y${type}0`,
  workItem: (workItem: string): string => `w${sha256(workItem.toLowerCase()).slice(0, 16)}0`,
};

export const projection: Projection<"search"> = {
  name: "search",
  version: 1,
  tables: ["search"],
  schema: `
    CREATE VIRTUAL TABLE {search} USING fts5(
      text, tags, content = '', columnsize = 0, tokenize = 'porter unicode61 remove_diacritics 2'
    );
    INSERT INTO {search} ({search}, rank) VALUES ('secure-delete', 1);`,
  apply: {
    "message.sent"({ seq, actor, data }, tables, log) {
      const members = new Set([actor, ...data.recipients, ...(data.observers ?? [])]);
      add(tables, seq, log.content(seq), [
        ...[...members].map(tag.member),
        tag.thread(data.thread_seq ?? seq),
        tag.sender(actor),
        tag.type(data.type),
        ...(data.work_item ? [tag.workItem(data.work_item)] : []),
      ]);
    },
  },
};

function add(tables: Tables, seq: number, content: Content | undefined, tags: string[]): void {
  if (!content) return;
  const text = indexedText(proseOf(content));
  tables.run("INSERT INTO {search} (rowid, text, tags) VALUES (?, ?, ?)", seq, text, tags.join(" "));
}

/** Everything that the author wrote, and nothing that Postbook adds. */
export function proseOf({ fingerprint: _, ...prose }: Content): string {
  const texts = (value: unknown): string[] =>
    typeof value === "string" ? [value] : Object.values(value as object).flatMap(texts);
  return texts(prose).join("\n");
}

export interface SearchFilter {
  phrases: string[];
  /** An entry needs one tag from each list. */
  tags: string[][];
  limit: number;
}

/** The positions of matching events, newest first. */
export function find(tables: Tables, { phrases, tags, limit }: SearchFilter): number[] {
  const expression = [`text: (${matchAll(phrases)})`, ...tags.map((anyOf) => `tags: (${anyOf.join(" OR ")})`)];
  return tables.column<number>(
    "SELECT rowid FROM {search} WHERE {search} MATCH ? ORDER BY rowid DESC LIMIT ?",
    expression.join(" AND "),
    limit,
  );
}
