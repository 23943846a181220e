import { join } from "node:path";
import { comparisonOf } from "../../globs/comparison.js";
import type { Reservation } from "../../projections/reservations.js";
import type { Context } from "../context.js";
import { type Frame, folded, framesOf, type Root } from "./frames.js";
import { type Candidate, Nearby } from "./nearby.js";

export interface Covered {
  file: string;
  held: Reservation;
  /** It is held on this very copy of the file, and not on another worktree's. */
  isHere: boolean;
}

const STEPS = { file: 40, found: 40 };

/** The longest run of whole names that all of these files start with. */
function commonStem(files: string[]): string {
  let stem = `${files[0]}/`;
  for (const file of files) {
    while (!`${file}/`.startsWith(stem)) stem = stem.slice(0, stem.slice(0, -1).lastIndexOf("/") + 1);
  }
  return stem;
}

/** Each file with each reservation that covers it. */
export function covering(files: string[], root: Root, context: Context): Covered[] {
  return framesOf(root, context).flatMap((frame) =>
    coveringIn(frame, files, context).map(([file, held]) => ({
      file,
      held,
      isHere: join(root.worktree, frame.theirPrefix, ".") === join(held.worktree, frame.ourPrefix, "."),
    })),
  );
}

/** The store is asked once, however many files there are. */
export function coveringIn(frame: Frame, files: string[], context: Context): [string, Reservation][] {
  const comparison = comparisonOf(context);
  const nearby = new Nearby(frame, context);
  const byStem = new Map<string, Candidate[]>();
  let longestStem = -1;
  for (const candidate of nearby.candidates(frame.ourPrefix + commonStem(files))) {
    if (!byStem.get(candidate.stem)?.push(candidate)) byStem.set(candidate.stem, [candidate]);
    longestStem = Math.max(longestStem, candidate.stem.length);
  }

  const found: [string, Reservation][] = [];
  for (const file of files) {
    comparison.budget.spend(STEPS.file);
    const path = `${frame.ourPrefix}${file}/`.toLowerCase();
    let names: string[] | undefined;
    for (let end = 0; end <= longestStem; end = path.indexOf("/", end) + 1 || Number.POSITIVE_INFINITY) {
      comparison.budget.spend(4 + (end >> 3));
      for (const candidate of byStem.get(path.slice(0, end)) ?? []) {
        if (!names) comparison.budget.spend(file.length);
        names ??= folded(frame.ourPrefix + file, frame.ignoresCase).split("/");
        if (!comparison.covers(candidate.pattern, names)) continue;
        comparison.budget.spend(STEPS.found);
        found.push([file, nearby.reservation(candidate)]);
      }
    }
  }
  return found;
}
