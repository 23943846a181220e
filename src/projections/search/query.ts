import { LIMITS } from "../../limits.js";
import { normalize } from "../../normalize.js";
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
  return withFewRepeats(phrases).map(matchOne).join(" AND ");
}

/** FTS5 walks a word's positions once for each time that it is named. Past the limit, a phrase stands for its words. */
function withFewRepeats(phrases: string[]): string[] {
  const uses = new Map<string, number>();
  const use = (word: string): number => {
    const folded = normalize(word, "NFKD").replace(/\p{M}/gu, "").toLowerCase();
    return uses.set(folded, (uses.get(folded) ?? 0) + 1).get(folded) as number;
  };
  return [...new Set(phrases)].flatMap((phrase) => {
    const words = splitHumps(separateWords(phrase)).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
    const counts = words.map(use);
    return counts.every((count) => count <= LIMITS.queryRepeats)
      ? phrase
      : words.filter((_, index) => counts[index] === 1);
  });
}

function matchOne(phrase: string): string {
  const isPrefix = new RegExp(`[\\p{L}\\p{N}]{${SHORTEST_PREFIX}}\\*$`, "u").test(phrase);
  const words = separateWords(phrase);
  const spellings = [...new Set([words, splitHumps(words)])];
  return `(${spellings.map((text) => `"${text.replaceAll('"', '""')}"${isPrefix ? "*" : ""}`).join(" OR ")})`;
}
