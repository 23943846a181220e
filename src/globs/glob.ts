import { expand } from "brace-expansion";
import { PostbookError, quoted } from "../errors.js";
import { LIMITS } from "../limits.js";
import { mergeExpansions } from "./merge.js";

/** `*` among a name's characters, and `**` among a path's names: any number of them. */
export const REPEAT: unique symbol = Symbol("repeat");
export type Sequence<Item> = readonly (Item | typeof REPEAT)[];

export interface CharacterSet {
  ranges: [number, number][];
  isNegated: boolean;
}
export type Character = string | CharacterSet;

/** One way to read a name: as it stands, or with wildcards. */
export type Reading = string | Sequence<Character>;
/** A literal name, or all that braces, brackets and wildcards allow in its place. */
export type Name = string | Reading[];

/** A path has to match one of these sequences. */
export type Glob = Sequence<Name>[];

export const ANY_CHARACTER: CharacterSet = { ranges: [], isNegated: true };
export const ANY_NAME: Name = [[REPEAT]];
/** What a trailing `**` stands for: at least one more name. */
export const BELOW: Sequence<Name> = [ANY_NAME, REPEAT];

const WILDCARD = /[*?[{]/;
const TOKENS = /\*+|\[[!^]?\]?[^\]]*\]|./gsu;
const TOKENS_WITHOUT_CLASSES = /\*+|./gsu;

export function literal(path: string): Sequence<Name> {
  return path.split("/");
}

/** The whole names before the first wildcard. Two globs can overlap only if one's stem starts the other's. */
export function stemOf(pattern: string): string {
  const wildcard = pattern.search(WILDCARD);
  return wildcard < 0 ? `${pattern}/` : pattern.slice(0, pattern.lastIndexOf("/", wildcard) + 1);
}

export function hasWildcard(pattern: string): boolean {
  return WILDCARD.test(pattern);
}

/** Expands braces. */
export function expansionsOf(pattern: string): string[] {
  const expansions = expand(pattern, { max: LIMITS.globExpansions + 1 });
  const isSimple =
    expansions.length <= LIMITS.globExpansions &&
    expansions.join("").length <= LIMITS.globExpandedCharacters &&
    expansions.every((expansion) => (expansion.match(/\*+/g)?.length ?? 0) <= LIMITS.globStars);
  if (isSimple) return expansions;
  throw new PostbookError(
    "too_large",
    `${quoted(pattern)} is over the limit of ${LIMITS.globStars} stars, ${LIMITS.globExpansions} expansions ` +
      `or ${LIMITS.globExpandedCharacters} expanded characters.`,
    "Use a simpler pattern, or several.",
  );
}

/** The expansions, read as plain paths. */
export function parseLiterals(expansions: string[]): Glob {
  return mergeExpansions(expansions).map((places) => places.map((names) => anyOf(names)));
}

export function parseExpansions(expansions: string[]): Glob {
  return mergeExpansions(expansions).map((places) => {
    const names = places.map((choices) => (choices[0] === "**" ? REPEAT : anyOf(choices.map(parseName))));
    return names.at(-1) === REPEAT ? [...names.slice(0, -1), ...BELOW] : names;
  });
}

function anyOf(names: Name[]): Name {
  return names.length === 1 ? (names[0] as Name) : names.flat();
}

/** Brackets are read both as a class and as themselves, since `[id]` is also the name of real folders. */
function parseName(name: string): Name {
  if (!/[*?[]/.test(name)) return name;
  const readings = name.includes("[") ? [TOKENS_WITHOUT_CLASSES, TOKENS] : [TOKENS];
  return readings.map((tokens) => (name.match(tokens) ?? []).map(parseToken));
}

function parseToken(token: string): Character | typeof REPEAT {
  if (token.startsWith("*")) return REPEAT;
  if (token === "?") return ANY_CHARACTER;
  if (token.length === 1 || !token.startsWith("[")) return token;
  const isNegated = /^\[[!^]/.test(token);
  const members = [...token.slice(isNegated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)];
  const point = (character = ""): number => character.codePointAt(0) as number;
  return { isNegated, ranges: members.map(([, low, high = low]) => [point(low), point(high)]) };
}
