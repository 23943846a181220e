import { comparisonOf } from "../../globs/comparison.js";
import type { Candidate, Reservation } from "../../projections/reservations.js";
import type { Context } from "../context.js";
import { Nearby } from "./nearby.js";

const STEPS = { file: 40, found: 40 };

/** The longest run of whole names that all of these files start with. */
function commonStem(files: string[]): string {
  let stem = `${files[0]}/`;
  for (const file of files) {
    while (!`${file}/`.startsWith(stem)) stem = stem.slice(0, stem.slice(0, -1).lastIndexOf("/") + 1);
  }
  return stem;
}

/** Each file with each reservation that covers it. The store is asked once, however many files there are. */
export function covering(files: string[], repository: string, context: Context): [string, Reservation][] {
  const comparison = comparisonOf(context);
  const nearby = new Nearby(repository, context);
  const byStem = new Map<string, Candidate[]>();
  let longestStem = -1;
  for (const candidate of nearby.candidates(commonStem(files))) {
    if (!byStem.get(candidate.stem)?.push(candidate)) byStem.set(candidate.stem, [candidate]);
    longestStem = Math.max(longestStem, candidate.stem.length);
  }

  const found: [string, Reservation][] = [];
  for (const file of files) {
    comparison.budget.spend(STEPS.file);
    const path = `${file}/`;
    let names: string[] | undefined;
    for (let end = 0; end <= longestStem; end = path.indexOf("/", end) + 1 || Number.POSITIVE_INFINITY) {
      comparison.budget.spend(4 + (end >> 3));
      for (const candidate of byStem.get(path.slice(0, end)) ?? []) {
        if (!names) comparison.budget.spend(file.length);
        names ??= file.split("/");
        if (!comparison.covers(candidate, names)) continue;
        comparison.budget.spend(STEPS.found);
        found.push([file, nearby.reservation(candidate)]);
      }
    }
  }
  return found;
}
