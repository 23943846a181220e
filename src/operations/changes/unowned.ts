// A change that appears while several agents run commands is nobody's. It is still some agent's work, so it is copied.
import { LIMITS } from "../../limits.js";
import { MISSING } from "../../machine/file-state.js";
import { blobAt } from "../../machine/worktree.js";
import * as copies from "../../store/ledger/copies.js";
import { GONE_SHARE } from "./fate.js";
import type { ChangeFinder } from "./find-changes.js";
import type { WorktreeView } from "./view.js";

export async function copyUnowned(finder: ChangeFinder, view: WorktreeView, repository: string): Promise<void> {
  const { ledger, worktree, head } = view;
  const { started, byShell } = finder.findings;
  const owned = new Set(started.map(({ path }) => path));
  const keep = (path: string): void => {
    const owner = { worktree, path, origin: copies.NO_CHANGE, repository, agent: null, base: head };
    copies.keep(ledger, owner, finder.withinRoom(view.read(path)), Date.now());
  };
  for (const copy of copies.unowned(ledger, worktree)) {
    const { path, stamp, isUncommitted } = view.file(copy.path);
    if (stamp === copy.stamp && isUncommitted) continue;
    const shareIn = await view.gauge(copy);
    const isThere = shareIn(view.read(path).content) > GONE_SHARE;
    if (isThere && isUncommitted && !owned.has(path)) keep(path);
    else if (isThere || shareIn(await blobAt(worktree, head, path)) > GONE_SHARE) copies.remove(ledger, copy);
    else copies.setAside(ledger, copy, view.startedAt);
  }
  for (const { path, runners } of byShell.slice(0, LIMITS.changedFiles)) {
    const { stamp, isUncommitted } = view.file(path);
    if (runners.length > 1 && !owned.has(path) && isUncommitted && stamp !== MISSING) keep(path);
  }
}
