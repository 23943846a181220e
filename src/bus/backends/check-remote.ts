import type { ChainCheck } from "../../events/chain.js";
import { fromRecord } from "../../events/record.js";
import type { RemoteLog } from "./remote-log.js";

/** Reads the backend's whole log again: a copy would not notice a change to what it has already. */
export async function checkRemote(remote: RemoteLog, check: ChainCheck): Promise<void> {
  for (;;) {
    const { head, records } = await remote.pull({ seq: check.head.seq, revision: Number.MAX_SAFE_INTEGER }, "export");
    for (const { event, content } of records.map(fromRecord)) check.add(event, content);
    if (check.head.seq >= head || records.length === 0) return check.finish();
  }
}
