import type { Deferral, WakePath } from "../events/catalog.js";
import type { SessionView } from "../operations/wake/session-view.js";

/** One way to put a notice before an idle session. */
export interface Courier {
  path: WakePath;
  /** What stands in the way at the moment. It is asked before the claim is taken. */
  obstacle?(session: SessionView): Promise<Deferral | undefined>;
  /** Rejects if the notice did not get there. `stored` means that it must never be sent again. */
  deliver(notice: string, session: SessionView): Promise<"delivered" | "stored">;
  /** What the harness shows of the session and its hooks do not report. */
  observe?(session: SessionView): SessionView["activity"] | undefined;
  /** Whether this waker has done its job, although the session goes on. */
  isFinished?(session: SessionView): boolean;
}
