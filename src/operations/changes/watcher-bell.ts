import { join } from "node:path";
import { Doorbell } from "../../events/doorbell.js";
import { runDetached } from "../../machine/programs.js";
import type { Ledger } from "../../store/ledger/ledger.js";
import * as worktrees from "../../store/ledger/worktrees.js";

export function watcherBell(home: string): Doorbell {
  return new Doorbell(join(home, "changes.bell"));
}

/** Has the looks that are owed taken. A session may have no process that lasts, and then a brief one does it. */
export function callWatcher(ledger: Ledger, home: string, { mayStartOne }: { mayStartOne: boolean }): void {
  const now = Date.now();
  if (worktrees.liveWatcher(ledger, now) !== undefined) {
    const bell = watcherBell(home);
    bell.ring();
    bell.close();
  } else if (mayStartOne) {
    const pid = runDetached(["waker", "changes"], home);
    if (pid) worktrees.setWatcher(ledger, pid, now);
  }
}
