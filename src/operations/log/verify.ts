import { PostbookError } from "../../errors.js";
import { verifyChain } from "../../events/chain.js";
import type { Head } from "../../events/log.js";
import { PROJECTIONS } from "../../projections/catalog.js";
import { compareWithReplay } from "../../projections/runner/compare.js";
import { action } from "../operation.js";

export interface Verification {
  ok: true;
  head: Head;
  projections: string[];
}

export const verify = action({
  name: "verify",
  description: "Check the hash chain and every content digest, and compare each projection with a fresh replay.",
  access: "store",
  fields: {},

  async run(_input, { connection, log }): Promise<Verification> {
    const { head, fault } = await verifyChain(connection, log);
    if (fault) {
      throw new PostbookError(
        "store_damaged",
        fault,
        `The log is sound up to event ${head.seq}. Keep the file, and restore a backup.`,
      );
    }
    const difference = await compareWithReplay(connection, log, PROJECTIONS);
    if (difference)
      throw new PostbookError("store_damaged", difference, "The log is sound; `postbook replay` repairs this.");
    return { ok: true, head, projections: PROJECTIONS.map(({ name }) => name) };
  },
});
