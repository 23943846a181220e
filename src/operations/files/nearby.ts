import { comparisonOf } from "../../globs/comparison.js";
import * as reservations from "../../projections/reservations.js";
import type { Context } from "../context.js";

/** What reading from the store costs, in the steps of a glob's budget. */
const STEPS = { query: 1000, candidate: 100 };

/** Looks up the reservations of a repository that a path could touch. Each is read once, and paid for. */
export class Nearby {
  private readonly byStem = new Map<string, reservations.Candidate[]>();
  private readonly byId = new Map<string, reservations.Reservation>();

  constructor(
    private readonly repository: string,
    private readonly context: Context,
  ) {}

  candidates(stem: string): reservations.Candidate[] {
    let found = this.byStem.get(stem);
    if (!found) {
      found = reservations.near(this.context.tables, this.repository, stem);
      // The query names every folder above the stem.
      const stemSteps = (stem.length * stem.split("/").length) / 4;
      comparisonOf(this.context).budget.spend(STEPS.query + stemSteps + STEPS.candidate * found.length);
      this.byStem.set(stem, found);
    }
    return found;
  }

  reservation({ id }: reservations.Candidate): reservations.Reservation {
    let found = this.byId.get(id);
    if (!found) {
      comparisonOf(this.context).budget.spend(STEPS.query);
      found = reservations.byId(this.context.tables, id) as reservations.Reservation;
      this.byId.set(id, found);
    }
    return found;
  }
}
