import { errorCode, PostbookError } from "../../errors.js";
import type { EventRecord } from "../../events/record.js";
import { LIMITS } from "../../limits.js";
import { monotonicNow, sleep } from "../../machine/clock.js";
import type { RemoteLog } from "./remote-log.js";

const LONGEST_PAUSE_MILLISECONDS = 1000;

/** An answer may be lost after the commit. The same records are then sent again: they fit only one place in the log. */
export async function appendWithRetry(
  remote: RemoteLog,
  records: EventRecord[],
  holdsLock: boolean,
  purpose?: "import",
): Promise<boolean> {
  const deadline = monotonicNow() + LIMITS.lostAnswerSeconds * 1000;
  for (let attempt = 0; ; attempt++) {
    try {
      // After a failure, "not now" would leave open whether the first attempt is still on its way.
      return await remote.append(records, holdsLock || attempt > 0, purpose);
    } catch (cause) {
      const mayPass = errorCode(cause) === "store_unavailable";
      if (!mayPass && attempt === 0) throw cause;
      if (!mayPass || monotonicNow() > deadline) throw uncertain(records[0] as EventRecord, cause as Error);
      await sleep(Math.min(LONGEST_PAUSE_MILLISECONDS, 20 * 2 ** attempt) * Math.random());
    }
  }
}

function uncertain({ id, retry_key }: EventRecord, cause: Error): PostbookError {
  return new PostbookError(
    "store_unavailable",
    `It is not known whether this was stored. ${cause.message}`,
    retry_key === null
      ? `Once the backend answers, \`postbook inspect ${id}\` finds it if it was. Repeat it only if not.`
      : "Repeat it with the same retry key, and it is stored once.",
    { cause },
  );
}
