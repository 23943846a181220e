import { comparisonOf } from "../../globs/comparison.js";
import type { Pattern } from "../../globs/pattern.js";
import * as reservations from "../../projections/reservations.js";
import type { Context } from "../context.js";
import { type Frame, framed } from "./frames.js";

/** What reading from the store costs, in the steps of a glob's budget. */
const STEPS = { query: 1000, candidate: 100 };

/** A reservation, with its pattern and its stem as they are in a frame. */
export interface Candidate {
  id: string;
  pattern: Pattern;
  /** In lower case. */
  stem: string;
}

/** Looks up the reservations of a repository that a path could touch. Each is read once, and paid for. */
export class Nearby {
  private readonly byStem = new Map<string, Candidate[]>();
  private readonly byId = new Map<string, reservations.Reservation>();
  private readonly isEmpty: boolean;

  constructor(
    private readonly frame: Frame,
    private readonly context: Context,
  ) {
    this.isEmpty = !reservations.isAnyIn(context.tables, frame.repository);
  }

  /** For a stem from the frame's root. */
  candidates(stem: string): Candidate[] {
    const found = this.byStem.get(stem) ?? this.read(stem.toLowerCase());
    this.byStem.set(stem, found);
    return found;
  }

  private read(stem: string): Candidate[] {
    const { frame, context } = this;
    const prefix = frame.theirPrefix.toLowerCase();
    if (this.isEmpty || !(stem.startsWith(prefix) || prefix.startsWith(stem))) return [];
    const found = reservations.near(context.tables, frame.repository, stem.slice(prefix.length));
    // The query names every folder above the stem.
    const stemSteps = (stem.length * stem.split("/").length) / 4;
    comparisonOf(context).budget.spend(STEPS.query + stemSteps + STEPS.candidate * found.length);
    return found.map((row) => ({
      id: row.id,
      pattern: framed(row, frame.theirPrefix, frame),
      stem: prefix + row.stem,
    }));
  }

  reservation({ id }: Candidate): reservations.Reservation {
    let found = this.byId.get(id);
    if (!found) {
      comparisonOf(this.context).budget.spend(STEPS.query);
      found = reservations.byId(this.context.tables, id) as reservations.Reservation;
      this.byId.set(id, found);
    }
    return found;
  }
}
