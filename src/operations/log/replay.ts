import { PostbookError, quoted } from "../../errors.js";
import { migrate } from "../../events/migrations.js";
import { PROJECTIONS } from "../../projections/catalog.js";
import type { Projection } from "../../projections/runner/projection.js";
import { replay as rebuild } from "../../projections/runner/replay.js";
import { projectionsToRebuild } from "../../projections/runner/versions.js";
import { mendFile } from "../../store/mend.js";
import { TARGETS } from "../input/fields.js";
import { action } from "../operation.js";

export function requireProjection(raw: string): Projection {
  const projection = PROJECTIONS.find(({ name }) => name === raw.trim().toLowerCase());
  if (projection) return projection;
  const names = PROJECTIONS.map(({ name }) => name).join(", ");
  throw new PostbookError("invalid_input", `There is no projection named ${quoted(raw)}.`, `Choose from: ${names}.`);
}

export const replay = action({
  name: "replay",
  description: "Rebuild projections from the log, and mend a damaged file, while agents keep working.",
  access: "store",
  reach: "machine",
  fields: { projections: TARGETS },

  async run(
    { projections = [] },
    { store: { connection, log }, onProgress },
  ): Promise<{ projections: string[]; events: number; mended?: true }> {
    const asked = projections.length > 0 ? projections.map(requireProjection) : PROJECTIONS;
    await migrate(connection);
    const mended = await mendFile(connection, log);
    // This throws for newer projections, whose tables must not be replaced by older ones.
    const choose = (): Projection[] => [...new Set([...asked, ...projectionsToRebuild(connection, PROJECTIONS)])];
    const chosen = await connection.read(choose);
    return {
      projections: chosen.map(({ name }) => name),
      events: await rebuild({ connection, log, onProgress, choose }),
      ...(mended && { mended }),
    };
  },
});
