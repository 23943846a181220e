import { PostbookError, quoted } from "../../errors.js";
import { ChainCheck, ChainFault } from "../../events/chain.js";
import type { Head } from "../../events/log.js";
import { LIMITS } from "../../limits.js";
import { PROJECTIONS } from "../../projections/catalog.js";
import * as passedOver from "../../projections/passed-over.js";
import { untilNotOvertaken } from "../../projections/runner/catch-up.js";
import { compareWithReplay } from "../../projections/runner/compare.js";
import { Copy } from "../../store/backends/copy.js";
import { checkRemote } from "../../store/backends/remote-log.js";
import { fileFault, requireSoundLog } from "../../store/mend.js";
import { fileIsDamaged } from "../../store-errors.js";
import { TEXT } from "../input/fields.js";
import { action } from "../operation.js";

export interface Verification {
  ok: true;
  head: Head;
  events: number;
  projections: string[];
  /** Malformed events, which stay in the log and have no effect. */
  passed_over?: passedOver.PassedOver[];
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

export const verify = action({
  name: "verify",
  description:
    "Check the file, the hash chain and every content digest, and compare each projection with a fresh replay.",
  access: "store",
  reach: "export",
  fields: { head: { ...TEXT, description: "One saved earlier, as POSITION:HASH" } },

  async run({ head }, { store }): Promise<Verification> {
    const { connection, log, tables } = store;
    const path = connection.database.name;
    const check = chainCheckFor(head);
    await requireSoundLog(connection, log, check);
    if (check.head.seq > 0 && store instanceof Copy) await requireSoundBackend(store, check.head);
    const fault = await fileFault(connection);
    if (fault) throw fileIsDamaged(`The log is sound, but ${path} is damaged: ${fault}.`);
    const difference = await untilNotOvertaken(() => compareWithReplay(path, PROJECTIONS));
    if (difference) throw fileIsDamaged(`The log is sound. ${difference}`);
    const passed_over = await connection.read(() => passedOver.earliest(tables, LIMITS.pageItems));
    return {
      ok: true,
      head: check.head,
      events: check.head.seq,
      projections: PROJECTIONS.map(({ name }) => name),
      ...(passed_over.length > 0 && { passed_over }),
    };
  },
});

async function requireSoundBackend({ remote }: Copy, head: Head): Promise<void> {
  const check = new ChainCheck({ seq: head.seq, hash: head.hash ?? "" });
  await checkRemote(remote, check).catch((fault) => {
    if (!(fault instanceof ChainFault)) throw fault;
    throw new PostbookError(
      "store_damaged",
      `At the backend: ${fault.message}`,
      `The chain holds there up to event ${check.head.seq}. This machine's copy is sound: \`postbook export\` gives the log to import into a new backend.`,
    );
  });
}
