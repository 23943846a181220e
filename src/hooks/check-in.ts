import type { Caller } from "../bus/caller.js";
import type { Dispatcher } from "../bus/dispatcher.js";
import { type CheckedIn, checkIn, type Moment } from "../operations/wake/check-in.js";
import { loadSettings } from "../settings.js";
import { startWaker } from "../wake/start-waker.js";

/** Speaks for a session, and sees to it that one which needs a waker of its own has it. */
export async function checkInAs(
  caller: Caller,
  moment: Moment,
  dispatcher: Dispatcher,
  { isLate = false } = {},
): Promise<CheckedIn> {
  const { path } = dispatcher.runtime.home;
  const { settings } = loadSettings(path);
  const { session } = caller;
  const wakes = settings["wake.enabled"] && !session?.isHeadless;
  const input = { moment, wakes, budget: settings["wake.budget"], is_late: isLate };
  const checkedIn = await dispatcher.call(checkIn, input, caller);
  const { waker, participation } = checkedIn;
  if (!session || session.isHeadless || waker !== null || moment === "aside") return checkedIn;
  // Codex may not have started its MCP server, so no waker can live there.
  if (participation === "tmux") startWaker("tmux", session, path);
  else if (session.harness === "codex") startWaker("queue", session, path);
  return checkedIn;
}
