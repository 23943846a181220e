import { comparisonOf } from "../../globs/comparison.js";
import type { Reservation } from "../../projections/reservations.js";
import { repositoryHere } from "../agents/placement.js";
import type { Context } from "../context.js";
import { tidyId } from "../mail/message.js";
import { patternOf } from "./patterns.js";

/** The reservations that a caller means: by id, else by their very path, else all that lie within that pattern. */
export function select<Item extends Pick<Reservation, "id" | "repository" | "path">>(
  typed: string,
  items: Item[],
  context: Context,
  match: "exactly" | "or within" = "or within",
): Item[] {
  const comparison = comparisonOf(context);
  comparison.budget.spend(items.length);
  const ending = tidyId(typed);
  const byId = items.filter(({ id }) => ending !== undefined && id.endsWith(ending));
  if (byId.length > 0) return byId;

  const pattern = patternOf(typed, context);
  const repository = repositoryHere(context);
  const here = items.filter((item) => item.repository === repository);
  const exactly = here.filter(({ path }) => path === pattern.path);
  return exactly.length > 0 || match === "exactly"
    ? exactly
    : here.filter(({ path }) => {
        comparison.budget.spend(path.length);
        return comparison.covers(pattern, path.split("/"));
      });
}
