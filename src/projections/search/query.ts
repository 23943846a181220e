import { separateWords, splitHumps } from "./terms.js";

/** A shorter prefix matches so many terms that the search is slow. */
const SHORTEST_PREFIX = 3;

/** What the caller typed, as words and "quoted phrases", without those that hold nothing to look for. */
export function phrasesOf(query: string): string[] {
  return [...query.replace(/\p{Cc}/gu, " ").matchAll(/"([^"]*)"|\S+/g)]
    .map(([word, phrase]) => phrase ?? word)
    .filter((phrase) => /[\p{L}\p{N}]/u.test(separateWords(phrase)));
}

/** An FTS5 expression for all of the phrases. Each is quoted, so none can be read as syntax. */
export function matchAll(phrases: string[]): string {
  return phrases.map(matchOne).join(" AND ");
}

function matchOne(phrase: string): string {
  const isPrefix = new RegExp(`[\\p{L}\\p{N}]{${SHORTEST_PREFIX}}\\*$`, "u").test(phrase);
  const words = separateWords(phrase);
  const spellings = [...new Set([words, splitHumps(words)])];
  return `(${spellings.map((text) => `"${text.replaceAll('"', '""')}"${isPrefix ? "*" : ""}`).join(" OR ")})`;
}
