import type { Caller } from "../bus/caller.js";
import type { Door } from "../bus/door.js";
import type { HookEvent } from "../harnesses/harness.js";
import { recordFault } from "../machine/faults.js";
import { afterTools, type Pause } from "../operations/changes/after-tools.js";
import { beforeTool } from "../operations/changes/before-tool.js";
import type { Verdict } from "../operations/changes/stop-once.js";

type Event = Omit<HookEvent, "id" | "cwd">;

interface Following {
  event: Event;
  caller: Caller;
  /** Null for a session with no name. */
  agent: string | null;
  hasChanges: boolean;
  isRefused?: boolean;
}

const PAUSES: Partial<Record<HookEvent["moment"], Pause["after"]>> = {
  start: "start",
  boundary: "prompt",
  turn_end: "turn",
  end: "end",
};

function pauseOf({ finished, isRoundOver, isSubagent, moment, state }: Event): Pause["after"] | undefined {
  if (finished) return isRoundOver && !isSubagent ? "round" : "tools";
  // A compaction begins a conversation in the middle of a turn.
  return isSubagent || (moment === "start" && !state) ? undefined : PAUSES[moment];
}

/** Follows what a session does to files. A fault in that never stops an edit, or the rest of the hook. */
export async function followTools(
  { event, caller, agent, hasChanges, isRefused = false }: Following,
  door: Door,
): Promise<Verdict> {
  const { session, cwd, proven } = caller;
  // Over HTTP, its files are on another machine.
  if (!session || !cwd || proven) return {};
  const { starting: call, finished = [], isSubagent = false, isMute } = event;
  const user = { session: session.key, agent, cwd, isSubagent, isMute };
  const after = pauseOf(event);
  try {
    if (call) return await door.call(beforeTool, { user, call, isRefused });
    const isIdle = (after === "tools" || after === "round") && finished.length === 0 && !hasChanges;
    if (after && !isIdle) await door.call(afterTools, { user, finished, after });
  } catch (error) {
    recordFault("changes", error, door.home.path);
  }
  return {};
}
