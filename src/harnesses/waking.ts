import type { CallerSession } from "../bus/caller.js";
import type { Deferral, WakePath } from "../events/catalog.js";
import type { Wake } from "../operations/wake/next-wake.js";
import type { SessionView } from "../operations/wake/session-view.js";
import type { ActivityState, TurnError, WakerObstacle } from "../store/activity.js";

/** One way to put a notice before an idle session. */
export interface Courier {
  path: WakePath;
  /** What would stop any notice, so that senders can be told. It is asked every few seconds. `gone` ends the session. */
  barrier?(session: SessionView): Promise<WakerObstacle | "gone" | undefined>;
  /** What stands in the way at the moment. It is asked only before the wake is leased. */
  obstacle?(session: SessionView): Promise<Deferral | undefined>;
  /** Rejects if the notice did not get there. `stored` means that it must never be sent again. */
  deliver(wake: Wake, session: SessionView): Promise<"delivered" | "stored">;
  /** Whether this waker has done its job, although the session goes on. */
  isFinished?(session: SessionView): boolean;
}

/** What is believed of a session, which its harness's own files may contradict. */
export interface Belief {
  /** Null after a long silence in a turn. */
  state: "busy" | "asking" | null;
  /** By this machine's clock. */
  since: number;
  pid: number | undefined;
  transcript: string | null;
}

export interface Observation {
  state: ActivityState;
  error?: TurnError;
}

/** How one harness is woken and watched. It is apart from its `Harness`, since hooks never load it. */
export interface Waking {
  /** What its own files show of a turn, where its hooks leave something out. A plugin sees that itself. */
  observe?(belief: Belief): Observation | undefined;
  /** For a waker in its MCP server. */
  inServer?(): Courier | undefined;
  /** For a waker that is a process of its own. */
  inProcess?(session: Pick<CallerSession, "conversation" | "isShared">): Courier;
  /** For a waker in a background hook, which stands in where the server has none. */
  inBackground?(): Courier;
  /** Which of a shared process's terminals shows this conversation. */
  terminalOf?(conversation: string): Promise<string | undefined>;
}
