import {
  BELOW,
  type Character,
  expansionsOf,
  type Glob,
  hasWildcard,
  literal,
  parseExpansions,
  parseLiterals,
  type REPEAT,
  type Reading,
} from "./glob.js";

export interface Pattern {
  path: string;
  /** A `file` or `folder` is no glob, whatever is in its name. Unlike a path, a glob of `keys` covers nothing below it. */
  exact?: "file" | "folder" | "keys" | null | undefined;
  /** The folders that the path starts from, with a closing slash. They are no glob either. */
  under?: string | undefined;
}

export interface Parsed {
  glob: Glob;
  /** What parsing it costs. */
  steps: number;
  /** About its length. Comparing it with a path takes at most some steps for each of these, per character of the path. */
  weight: number;
}

const REMEMBERED_PATTERNS = 10_000;
const PARSING_STEPS = { pattern: 100, expansion: 100, character: 3 };
/** So many steps of parsing weigh as much as one character that is compared. */
const STEPS_PER_WEIGHT = 100;

const remembered = new Map<string, Parsed>();

/** Parsing costs far more than comparing, and every call meets the same reservations again. */
export function parsePattern(pattern: Pattern): Parsed {
  const key = `${pattern.exact ?? "glob"}:${pattern.under ?? ""}\0${pattern.path}`;
  let parsed = remembered.get(key);
  if (!parsed) {
    if (remembered.size >= REMEMBERED_PATTERNS) remembered.clear();
    parsed = parse(pattern);
    remembered.set(key, parsed);
  }
  return parsed;
}

function parse({ path, exact, under }: Pattern): Parsed {
  if (under) {
    const { glob, steps, weight } = parse({ path, exact });
    const folders = literal(under.slice(0, -1));
    return { glob: glob.map((names) => [...folders, ...names]), steps: steps + under.length * glob.length, weight };
  }
  if (exact === "file" || exact === "folder" || (!exact && !hasWildcard(path))) {
    const glob = exact === "file" ? [literal(path)] : withAllBelow([literal(path)]);
    return { glob, steps: PARSING_STEPS.pattern + path.length, weight: 0 };
  }
  const expansions = expansionsOf(path);
  const glob =
    exact === "keys"
      ? parseExpansions(expansions)
      : [
          ...withAllBelow(parseLiterals(expansions.filter((expansion) => !/[*?]/.test(expansion)))),
          ...parseExpansions(expansions.filter((expansion) => /[*?[]/.test(expansion))),
        ];
  const { pattern, expansion, character } = PARSING_STEPS;
  const steps = pattern + sum(expansions, ({ length }) => expansion + character * length);
  return { glob, steps, weight: sizeOf(glob) + Math.ceil(steps / STEPS_PER_WEIGHT) };
}

function withAllBelow(plain: Glob): Glob {
  return plain.flatMap((names) => [names, [...names, ...BELOW]]);
}

function sum<Item>(items: readonly Item[], count: (item: Item) => number): number {
  return items.reduce((total, item) => total + count(item), 0);
}

function sizeOf(glob: Glob): number {
  const ofCharacter = (item: Character | typeof REPEAT): number =>
    1 + (typeof item === "object" ? item.ranges.length : 0);
  const ofReading = (reading: Reading): number => (typeof reading === "string" ? 1 : sum(reading, ofCharacter));
  return sum(glob, (names) => sum(names, (name) => (typeof name === "object" ? sum(name, ofReading) : 1)));
}
