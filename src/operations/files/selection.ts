import { comparisonOf } from "../../globs/comparison.js";
import type { Reservation } from "../../projections/reservations.js";
import type { Context } from "../context.js";
import { tidyId } from "../mail/message.js";
import { folded, framed, framesOf, rootHere } from "./frames.js";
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
  const placed = framesOf(rootHere(context), context).flatMap((frame) => {
    const meant = framed(pattern, frame.ourPrefix, frame);
    return items
      .filter((item) => item.repository === frame.repository)
      .map((item) => ({ item, meant, path: folded(frame.theirPrefix + item.path, frame.ignoresCase) }));
  });
  const exactly = placed.filter(({ meant, path }) => path === (meant.under ?? "") + meant.path);
  const found =
    exactly.length > 0 || match === "exactly"
      ? exactly
      : placed.filter(({ meant, path }) => {
          comparison.budget.spend(path.length);
          return comparison.covers(meant, path.split("/"));
        });
  return found.map(({ item }) => item);
}
