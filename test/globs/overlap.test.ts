import fc from "fast-check";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import { Budget } from "../../src/globs/budget.js";
import { Comparison } from "../../src/globs/comparison.js";
import { expansionsOf, parseExpansions, stemOf } from "../../src/globs/glob.js";
import { matches } from "../../src/globs/match.js";
import { overlap } from "../../src/globs/overlap.js";

const parseGlob = (pattern) => parseExpansions(expansionsOf(pattern));
const common = (left, right) => new Comparison().commonPath({ path: left }, { path: right });

test.each([
  ["src/*.ts", "src/a*", "src/a.ts"],
  ["src/*.ts", "src/*.md", undefined],
  ["src/*.ts", "src/a/b.ts", undefined],
  ["src", "src/a/b.ts", "src/a/b.ts"],
  ["src", "src2/a.ts", undefined],
  ["src/**", "*", undefined],
  ["**/test/*", "a/**/b", "a/test/b"],
  ["*", ".env", ".env"],
  ["**/*.yml", ".github/*/ci.*", ".github/x/ci.yml"],
  ["?", ".*", undefined],
  ["{src,lib}", "lib/a.ts", "lib/a.ts"],
  ["a.{ts,js}", "*.{md,js}", "a.js"],
  ["[a-c].ts", "[!ab].ts", "c.ts"],
  ["[a-c].ts", "[^a-c].ts", undefined],
  ["[--0]x", "[!0.-]x", undefined],
  ["app/[id]/page.tsx", "app/[id]/page.tsx", "app/[id]/page.tsx"],
  ["app/[id]", "app/*id*/a/b", "app/[id]/a/b"],
  ["app/[id]/page.tsx", "app/[slug]/page.tsx", undefined],
  ["app/[[...slug]]/*", "app/*[.]slug*/page.tsx", "app/[[...slug]]/page.tsx"],
  ["app/(shop)/cart.tsx", "app/*/cart.tsx", "app/(shop)/cart.tsx"],
  ["app/(shop)/cart.tsx", "app/shop/cart.tsx", undefined],
  ["?.md", "🚀.*", "🚀.md"],
])("%s and %s have %s in common", (left, right, example) => {
  expect(common(left, right)).toBe(example);
  expect(common(right, left) === undefined).toBe(example === undefined);
});

const LETTERS = ["a", "b", "."];
const words = (length) =>
  length === 0 ? [""] : words(length - 1).flatMap((word) => LETTERS.map((letter) => word + letter));
const NAMES = [1, 2, 3].flatMap(words).filter((name) => name !== "." && name !== "..");
const SHORT = NAMES.filter((name) => name.length < 3);
const PATHS = [
  ...NAMES,
  ...NAMES.flatMap((a) => NAMES.map((b) => `${a}/${b}`)),
  ...SHORT.flatMap((a) => SHORT.flatMap((b) => SHORT.map((c) => `${a}/${b}/${c}`))),
];

const name = fc
  .array(fc.constantFrom("a", "b", ".", "*", "?", "[ab]", "[!a]", "{a,b}", "{a,bb}"), { minLength: 1, maxLength: 3 })
  .map((tokens) => tokens.join("").replace(/\*+/g, "*"))
  .filter((text) => !/^\.\.?$/.test(text));
const glob = fc
  .array(fc.oneof({ weight: 4, arbitrary: name }, fc.constant("**")), { minLength: 1, maxLength: 3 })
  .map((names) => names.join("/"));

/** An independent matcher, told only that a last `**` is at least one name and that brackets may be themselves. */
function bruteMatcher(pattern) {
  const parts = pattern.replace(/\*\*$/, "*/**").split("/");
  const regex = (part) => picomatch.makeRe(`x${part}`, { dot: true, posix: true, fastpaths: false });
  const regexes = parts.map((part) => part !== "**" && [regex(part), regex(part.replace(/[[\]!]/g, "\\$&"))]);
  const fits = (names, index) => {
    if (index === parts.length) return names.length === 0;
    if (!regexes[index]) return fits(names, index + 1) || (names.length > 0 && fits(names.slice(1), index));
    return (
      names.length > 0 &&
      regexes[index].some((reading) => reading.test(`x${names[0]}`)) &&
      fits(names.slice(1), index + 1)
    );
  };
  return (path) => fits(path.split("/"), 0);
}

test("overlap agrees with matching every path by brute force", () => {
  const verdicts = { overlapping: 0, apart: 0 };
  fc.assert(
    fc.property(glob, glob, (left, right) => {
      const [inLeft, inRight] = [bruteMatcher(left), bruteMatcher(right)];
      const example = overlap(parseGlob(left), parseGlob(right), new Budget());
      verdicts[example === undefined ? "apart" : "overlapping"]++;
      if (example === undefined)
        return void expect(PATHS.find((path) => inLeft(path) && inRight(path))).toBeUndefined();
      expect([inLeft(example), inRight(example)], example).toEqual([true, true]);
      expect(example).not.toMatch(/(^|\/)\.{0,2}(\/|$)/);
      // The index that narrows leases down must never hide one that overlaps.
      const [shorter, longer] = [stemOf(left), stemOf(right)].sort((a, b) => a.length - b.length);
      expect(longer.startsWith(shorter)).toBe(true);
    }),
    { seed: 20260302, numRuns: 3000 },
  );
  expect(Math.min(verdicts.overlapping, verdicts.apart)).toBeGreaterThan(500);
});

test("a glob matches exactly the paths that brute force finds", () => {
  fc.assert(
    fc.property(glob, (pattern) => {
      const parsed = parseGlob(pattern);
      expect(PATHS.filter((path) => matches(parsed, path.split("/"), new Budget()))).toEqual(
        PATHS.filter(bruteMatcher(pattern)),
      );
    }),
    { seed: 20260303, numRuns: 60 },
  );
});

test.each([
  "{a,b}".repeat(40),
  "*a".repeat(40),
  "**/".repeat(40),
  "{1..99999999}",
  `{a,b,c,d}{a,b,c,d}${"x".repeat(400)}`,
])("the pathological pattern %# is refused", (pattern) => {
  expect(() => parseGlob(pattern)).toThrow(expect.objectContaining({ code: "too_large" }));
});
