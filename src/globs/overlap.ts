import {
  ANY_CHARACTER,
  ANY_NAME,
  type Character,
  type Glob,
  literal,
  type Name,
  REPEAT,
  type Sequence,
} from "./glob.js";

/** How the search treats one level: a path's names, or a name's characters. */
interface Level<Item> {
  any: Item;
  /** A text that both items match. */
  meet(left: Item, right: Item): string | undefined;
  /** Whether these pieces can stand alone. No more than two pieces ever fail to. */
  isWhole(pieces: string[]): boolean;
}

/** A path that both globs match, or undefined if there is none. */
export function overlap(left: Glob, right: Glob): string | undefined {
  return firstCommon(left, right, PATHS)?.join("/");
}

export function matches(glob: Glob, path: string): boolean {
  return overlap(glob, [literal(path)]) !== undefined;
}

const PATHS: Level<Name> = { any: ANY_NAME, meet: commonName, isWhole: (names) => names.length > 0 };

const NAMES: Level<Character> = {
  any: ANY_CHARACTER,
  meet: commonCharacter,
  // No file is named "", "." or "..".
  isWhole: (characters) => characters.length > 2 || characters.some((character) => character !== "."),
};

function firstCommon<Item>(
  lefts: Sequence<Item>[],
  rights: Sequence<Item>[],
  level: Level<Item>,
): string[] | undefined {
  for (const left of lefts) {
    for (const right of rights) {
      const pieces = common(left, right, level);
      if (pieces) return pieces;
    }
  }
  return undefined;
}

/** Walks both sequences at once, and visits each pair of positions only once. */
function common<Item>(left: Sequence<Item>, right: Sequence<Item>, level: Level<Item>): string[] | undefined {
  const visited = new Set<number>();
  const pieces: string[] = [];
  const walk = (i: number, j: number): boolean => {
    const isWhole = level.isWhole(pieces);
    const state = (i * (right.length + 1) + j) * 4 + (isWhole ? 3 : pieces.length);
    if (visited.has(state)) return false;
    visited.add(state);

    const [a, b] = [left[i], right[j]];
    // Trying the empty repeat first keeps the example short.
    if ((a === REPEAT && walk(i + 1, j)) || (b === REPEAT && walk(i, j + 1))) return true;
    if (a === undefined || b === undefined) return a === b && isWhole;
    const piece = level.meet(a === REPEAT ? level.any : (a as Item), b === REPEAT ? level.any : (b as Item));
    if (piece === undefined) return false;
    pieces.push(piece);
    if (walk(a === REPEAT ? i : i + 1, b === REPEAT ? j : j + 1)) return true;
    pieces.pop();
    return false;
  };
  return walk(0, 0) ? pieces : undefined;
}

function commonName(left: Name, right: Name): string | undefined {
  if (typeof left === "string" && typeof right === "string") return left === right ? left : undefined;
  const readings = (name: Name): Sequence<Character>[] => (typeof name === "string" ? [[...name]] : name);
  return firstCommon(readings(left), readings(right), NAMES)?.join("");
}

function commonCharacter(left: Character, right: Character): string | undefined {
  if (typeof left === "string") return has(right, left) ? left : undefined;
  if (typeof right === "string") return has(left, right) ? right : undefined;
  // Where two sets meet, they meet at the edge of a range or beside the two characters that come last.
  const edges = [...left.ranges, ...right.ranges]
    .flatMap(([low, high]) => [low, high, low - 1, Math.min(high + 1, 0x10ffff)])
    .map((point) => String.fromCodePoint(point))
    .filter((character) => character !== "." && character !== "/");
  return ["x", ...edges, "0", "-", "."].find((character) => has(left, character) && has(right, character));
}

function has(set: Character, character: string): boolean {
  if (typeof set === "string") return set === character;
  const point = character.codePointAt(0) as number;
  return set.ranges.some(([low, high]) => low <= point && point <= high) !== set.isNegated;
}
