import type { Deferral, WakePath } from "../events/catalog.js";
import type { WakerObstacle } from "../operations/context.js";
import type { Wake } from "../operations/wake/next-wake.js";
import type { SessionView } from "../operations/wake/session-view.js";

/** One way to put a notice before an idle session. */
export interface Courier {
  path: WakePath;
  /** What would stop any notice, so that senders can be told. It is asked every few seconds. `gone` ends the session. */
  barrier?(session: SessionView): Promise<WakerObstacle | "gone" | undefined>;
  /** What stands in the way at the moment. It is asked only before the claim is taken. */
  obstacle?(session: SessionView): Promise<Deferral | undefined>;
  /** Rejects if the notice did not get there. `stored` means that it must never be sent again. */
  deliver(wake: Wake, session: SessionView): Promise<"delivered" | "stored">;
  /** Whether this waker has done its job, although the session goes on. */
  isFinished?(session: SessionView): boolean;
}
