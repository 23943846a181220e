/** For each place in a path, the names that may stand there. */
type Choices = string[][];

/** A sequence of choices, and a text that only equal ones share. */
interface Tail {
  choices: Choices;
  key: string;
}

/**
 * Joins expansions that differ in only one name, so that `{a,b}/{c,d}/{e,f}` is one sequence and not eight.
 * Comparing two globs then costs the sum of their braces, and not the product.
 */
export function mergeExpansions(expansions: string[]): Choices[] {
  const paths = [...new Set(expansions)].map((expansion) => expansion.split("/"));
  return tailsFrom(0, paths).map(({ choices }) => choices.reverse());
}

/** These paths agree before `place`. Their choices are gathered from the last to the first. */
function tailsFrom(place: number, paths: string[][]): Tail[] {
  const byName = new Map<string | undefined, string[][]>();
  for (const path of paths) byName.set(path[place], [...(byName.get(path[place]) ?? []), path]);
  const merged = new Map<string, { names: string[]; tail: Tail }>();
  for (const [name, group] of byName) {
    if (name === undefined) continue;
    for (const tail of tailsFrom(place + 1, group)) {
      // `**` is no name, so it cannot be one choice among others.
      const key = `${name === "**"}${tail.key}`;
      const entry = merged.get(key) ?? { names: [], tail };
      entry.names.push(name);
      merged.set(key, entry);
    }
  }
  const tails = [...merged.values()].map(({ names, tail }): Tail => {
    tail.choices.push(names);
    return { choices: tail.choices, key: `${names.length}/${names.join("/")}/${tail.key}` };
  });
  return byName.has(undefined) ? [{ choices: [], key: "" }, ...tails] : tails;
}
