import { PostbookError, quoted } from "../../errors.js";
import { PROJECTIONS } from "../../projections/catalog.js";
import type { Projection } from "../../projections/runner/projection.js";
import { replay as rebuild } from "../../projections/runner/replay.js";
import { outdatedProjections } from "../../projections/runner/versions.js";
import { TEXTS } from "../input/fields.js";
import { action } from "../operation.js";

export function requireProjection(raw: string): Projection {
  const projection = PROJECTIONS.find(({ name }) => name === raw.trim().toLowerCase());
  if (projection) return projection;
  const names = PROJECTIONS.map(({ name }) => name).join(", ");
  throw new PostbookError("invalid_input", `There is no projection named ${quoted(raw)}.`, `Choose from: ${names}.`);
}

export const replay = action({
  name: "replay",
  description: "Rebuild projections from the log, while agents keep working.",
  access: "store",
  reach: "machine",
  fields: { projections: TEXTS },

  async run(
    { projections = [] },
    { store: { connection, log }, onProgress },
  ): Promise<{ projections: string[]; events: number }> {
    const chosen = projections.length > 0 ? [...new Set(projections.map(requireProjection))] : PROJECTIONS;
    const choose = (): readonly Projection[] => {
      // This throws for newer projections, whose tables must not be replaced by older ones.
      outdatedProjections(connection, PROJECTIONS);
      return chosen;
    };
    return {
      projections: chosen.map(({ name }) => name),
      events: await rebuild({ connection, log, onProgress, choose }),
    };
  },
});
