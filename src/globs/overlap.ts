import type { Budget } from "./budget.js";
import {
  ANY_CHARACTER,
  ANY_NAME,
  type Character,
  type Glob,
  type Name,
  REPEAT,
  type Reading,
  type Sequence,
} from "./glob.js";
import { has, matchesReading } from "./match.js";

/** What the parts of the search cost, beside one comparison of characters. */
const STEPS = { search: 40, position: 6, pair: 3 };

/** How the search treats one level: a path's names, or a name's characters. */
interface Level<Item> {
  any: Item;
  /** A text that both items match. */
  meet(left: Item, right: Item, budget: Budget): string | undefined;
  /** Whether these pieces can stand alone. No more than two pieces ever fail to. */
  isWhole(pieces: string[]): boolean;
}

const PATHS: Level<Name> = { any: ANY_NAME, meet: commonName, isWhole: (names) => names.length > 0 };

const NAMES: Level<Character> = {
  any: ANY_CHARACTER,
  meet: commonCharacter,
  // No file is named "", "." or "..".
  isWhole: (characters) => characters.length > 2 || characters.some((character) => character !== "."),
};

/** A path that both globs match, or undefined if there is none. */
export function overlap(lefts: Glob, rights: Glob, budget: Budget): string | undefined {
  for (const left of lefts) {
    for (const right of rights) {
      const names = common(left, right, PATHS, budget);
      if (names) return names.join("/");
    }
  }
  return undefined;
}

/** Most globs that are apart differ in their first folder or their extension, which takes no search to see. */
function endsMeet<Item>(
  left: Sequence<Item>,
  right: Sequence<Item>,
  direction: 1 | -1,
  level: Level<Item>,
  budget: Budget,
): boolean {
  for (let offset = 0; ; offset++) {
    budget.spend(STEPS.pair);
    const a = left[direction > 0 ? offset : left.length - 1 - offset];
    const b = right[direction > 0 ? offset : right.length - 1 - offset];
    if (a === REPEAT || b === REPEAT) return true;
    if (a === undefined || b === undefined) return a === b;
    if (level.meet(a as Item, b as Item, budget) === undefined) return false;
  }
}

/** Walks both sequences at once, and visits each pair of positions only once. */
function common<Item>(
  left: Sequence<Item>,
  right: Sequence<Item>,
  level: Level<Item>,
  budget: Budget,
): string[] | undefined {
  if (!endsMeet(left, right, 1, level, budget) || !endsMeet(left, right, -1, level, budget)) return undefined;
  budget.spend(STEPS.search);
  const visited = new Set<number>();
  const pieces: string[] = [];
  const walk = (i: number, j: number): boolean => {
    budget.spend(STEPS.position);
    const isWhole = level.isWhole(pieces);
    const state = (i * (right.length + 1) + j) * 4 + (isWhole ? 3 : pieces.length);
    if (visited.has(state)) return false;
    visited.add(state);

    const a = left[i];
    const b = right[j];
    // Trying the empty repeat first keeps the example short.
    if ((a === REPEAT && walk(i + 1, j)) || (b === REPEAT && walk(i, j + 1))) return true;
    if (a === undefined || b === undefined) return a === b && isWhole;
    const piece = level.meet(a === REPEAT ? level.any : (a as Item), b === REPEAT ? level.any : (b as Item), budget);
    if (piece === undefined) return false;
    pieces.push(piece);
    if (walk(a === REPEAT ? i : i + 1, b === REPEAT ? j : j + 1)) return true;
    pieces.pop();
    return false;
  };
  return walk(0, 0) ? pieces : undefined;
}

function commonName(lefts: Name, rights: Name, budget: Budget): string | undefined {
  if (typeof lefts === "string" && typeof rights === "string") return lefts === rights ? lefts : undefined;
  for (const left of typeof lefts === "string" ? [lefts] : lefts) {
    for (const right of typeof rights === "string" ? [rights] : rights) {
      const name = commonReading(left, right, budget);
      if (name !== undefined) return name;
    }
  }
  return undefined;
}

function commonReading(left: Reading, right: Reading, budget: Budget): string | undefined {
  if (typeof left === "string") return matchesReading(right, left, budget) ? left : undefined;
  if (typeof right === "string") return matchesReading(left, right, budget) ? right : undefined;
  return common(left, right, NAMES, budget)?.join("");
}

function commonCharacter(left: Character, right: Character, budget: Budget): string | undefined {
  const ranges = rangeCount(left) + rangeCount(right);
  const isInBoth = (character: string): boolean => {
    budget.spend(1 + ranges);
    const point = character.codePointAt(0) as number;
    return has(left, point) && has(right, point);
  };
  if (typeof left === "string") return isInBoth(left) ? left : undefined;
  if (typeof right === "string") return isInBoth(right) ? right : undefined;
  if (isInBoth("x")) return "x";
  budget.spend(STEPS.search * (1 + ranges));
  // Where two sets meet, they meet at the edge of a range or beside the two characters that come last.
  const edges = [...left.ranges, ...right.ranges]
    .flatMap(([low, high]) => [low, high, Math.max(low - 1, 0), Math.min(high + 1, 0x10ffff)])
    .map((point) => String.fromCodePoint(point))
    .filter((character) => character !== "." && character !== "/");
  return [...edges, "0", "-", "."].find(isInBoth);
}

function rangeCount(character: Character): number {
  return typeof character === "string" ? 0 : character.ranges.length;
}
