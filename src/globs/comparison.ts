import { PostbookError } from "../errors.js";
import { LIMITS } from "../limits.js";
import { Budget } from "./budget.js";
import type { Glob } from "./glob.js";
import { matches } from "./match.js";
import { overlap } from "./overlap.js";
import { type Parsed, type Pattern, parsePattern } from "./pattern.js";

/** All the glob work of one decision or read, on one budget. */
export class Comparison {
  readonly budget = new Budget();
  private readonly byPattern = new Map<Pattern, Parsed>();
  private readonly paidFor = new Set<Parsed>();

  /** A path that both cover, if there is one. */
  commonPath(left: Pattern, right: Pattern): string | undefined {
    this.budget.spend(4);
    return overlap(this.globOf(left), this.globOf(right), this.budget);
  }

  /** Whether the pattern covers the path that has these names. */
  covers(pattern: Pattern, names: readonly string[]): boolean {
    this.budget.spend(2);
    return matches(this.globOf(pattern), names, this.budget);
  }

  /** Refuses to let one agent keep so many globs that others' paths could not be compared with them. */
  requireLight(globs: Pattern[], hint: string): void {
    let weight = 0;
    for (const glob of globs) {
      weight += this.parse(glob).weight;
      if (weight <= LIMITS.heldGlobWeight) continue;
      const cause = `With these, your globs would be over the limit of about ${LIMITS.heldGlobWeight} characters in all, so nothing was done.`;
      throw new PostbookError("too_large", cause, hint);
    }
  }

  private globOf(pattern: Pattern): Glob {
    return this.parse(pattern).glob;
  }

  /** Parsing is paid for even if this process remembers the result, so that every process decides alike. */
  private parse(pattern: Pattern): Parsed {
    const known = this.byPattern.get(pattern);
    if (known) return known;
    const parsed = parsePattern(pattern);
    this.budget.spend(this.paidFor.has(parsed) ? 20 + pattern.path.length : parsed.steps);
    this.paidFor.add(parsed);
    this.byPattern.set(pattern, parsed);
    return parsed;
  }
}

const comparisons = new WeakMap<object, Comparison>();

/** A decision or a read has one context, so whatever is handed that context draws on the same budget. */
export function comparisonOf(context: object): Comparison {
  const comparison = comparisons.get(context) ?? new Comparison();
  comparisons.set(context, comparison);
  return comparison;
}
