import { PostbookError, quoted } from "../../errors.js";
import { ChainCheck, ChainFault, verifyChain } from "../../events/chain.js";
import type { Head } from "../../events/log.js";
import { PROJECTIONS } from "../../projections/catalog.js";
import { untilNotOvertaken } from "../../projections/runner/catch-up.js";
import { compareWithReplay } from "../../projections/runner/compare.js";
import { Copy } from "../../store/backends/copy.js";
import { checkRemote } from "../../store/backends/remote-log.js";
import { TEXT } from "../input/fields.js";
import { action } from "../operation.js";

export interface Verification {
  ok: true;
  head: Head;
  events: number;
  projections: string[];
  /** For an export that holds a selection. */
  filtered?: true;
}

export function chainCheckFor(saved: string | undefined): ChainCheck {
  if (saved === undefined) return new ChainCheck();
  const [, seq, hash] = /^(?:(\d+)[: ]+)?([0-9a-f]{64})$/.exec(saved.trim().toLowerCase()) ?? [];
  if (hash) return new ChainCheck({ seq: seq === undefined ? undefined : Number(seq), hash });
  throw new PostbookError(
    "invalid_input",
    `${quoted(saved)} is not a head.`,
    "Give POSITION:HASH, as `postbook verify` printed it.",
  );
}

function explain(check: ChainCheck, where: string): (fault: unknown) => never {
  return (fault) => {
    if (!(fault instanceof ChainFault)) throw fault;
    throw new PostbookError(
      "store_damaged",
      where + fault.message,
      `The chain holds up to event ${check.head.seq}. Keep the file, and restore a backup.`,
    );
  };
}

export const verify = action({
  name: "verify",
  description: "Check the hash chain and every content digest, and compare each projection with a fresh replay.",
  access: "store",
  reach: "export",
  fields: { head: { ...TEXT, description: "One saved earlier, as POSITION:HASH" } },

  async run({ head }, { store }): Promise<Verification> {
    const { connection, log } = store;
    const check = chainCheckFor(head);
    await verifyChain(connection, log, check).catch(explain(check, ""));
    const ofBackend = new ChainCheck({ seq: check.head.seq, hash: check.head.hash ?? "" });
    if (check.head.seq > 0 && store instanceof Copy)
      await checkRemote(store.remote, ofBackend).catch(explain(ofBackend, "At the backend: "));
    const difference = await untilNotOvertaken(() => compareWithReplay(connection, log, PROJECTIONS));
    if (difference)
      throw new PostbookError("store_damaged", difference, "The log is sound; `postbook replay` repairs this.");
    return { ok: true, head: check.head, events: check.head.seq, projections: PROJECTIONS.map(({ name }) => name) };
  },
});
