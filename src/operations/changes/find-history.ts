import { join } from "node:path";
import { LIMITS } from "../../limits.js";
import { changedAt, readState } from "../../machine/file-state.js";
import { commonFolderOf, filesOfCommit, gitFolderOf, type Status, unfinishedIn } from "../../machine/worktree.js";
import * as calls from "../../store/ledger/calls.js";
import * as copies from "../../store/ledger/copies.js";
import * as stashes from "../../store/ledger/stashes.js";
import * as worktrees from "../../store/ledger/worktrees.js";
import { destroyerDuring, gitRunner } from "./authors.js";
import { GONE_SHARE } from "./fate.js";
import type { Findings } from "./findings.js";
import type { WorktreeView } from "./view.js";

/** A reflog's time is cut to the second. */
const SECOND_MILLISECONDS = 999;

/** Adds who has committed what, and a change of branch. `branchBefore` counts until a look has seen one. */
export async function findMoves(view: WorktreeView, branchBefore: string | null, findings: Findings): Promise<void> {
  const { worktree, before, ledger, startedAt } = view;
  const status = view.status as Status;
  const earlierBranch = before?.branch ?? branchBefore;
  // A rebase leaves its branch only for a while.
  const branch = unfinishedIn(worktree) ? earlierBranch : (status.branch ?? "");
  if (before?.head_seen_at && before.head === status.head && before.branch === branch) return;
  const commits = await commitsSince(view);
  if (!worktrees.noteHead(ledger, { worktree, head: status.head, branch, head_seen_at: startedAt }, before)) return;

  for (const { commit, agent, paths } of commits) {
    for (const path of paths.slice(0, LIMITS.changedFiles)) {
      const known = findings.ended.filter((ended) => ended.path === path && ended.reason === "committed");
      for (const ended of known) Object.assign(ended, { by: agent, commit });
      if (known.length > 0) continue;
      findings.ended.push({ agent, path, reason: "committed", commit });
      findings.byShell.push({ path, runners: [agent] });
    }
  }
  if (earlierBranch === null || earlierBranch === branch) return;
  const folder = gitFolderOf(worktree) as string;
  const time = changedAt(join(folder, "HEAD"), folder);
  findings.switched = { branch: branch || null, by: gitRunner(view.calls, time, time)?.agent ?? undefined };
}

/** Newest first. */
async function commitsSince(view: WorktreeView): Promise<{ commit: string; agent: string; paths: string[] }[]> {
  const { before } = view;
  if (view.calls.length === 0) return [];
  const moves = await view.moves("HEAD");
  const known = moves.findIndex(({ id }) => id === before?.head);
  const made = moves.slice(0, known < 0 ? undefined : known).flatMap(({ id, time, action }) => {
    const from = Math.max(time, before?.head_seen_at ?? 0, before?.looked_at ?? 0);
    const isNew = /^commit(?! \(merge)/.test(action) && from <= time + SECOND_MILLISECONDS + 1;
    const agent = isNew && gitRunner(view.calls, from, time + SECOND_MILLISECONDS)?.agent;
    return agent ? { commit: id, agent } : [];
  });
  return Promise.all(made.map(async (each) => ({ ...each, paths: await filesOfCommit(view.worktree, each.commit) })));
}

/** Notes who has made each new stash, and adds the work that has gone with one. All worktrees share them. */
export async function findStashes(view: WorktreeView, findings: Findings): Promise<void> {
  const { ledger } = view;
  const common = commonFolderOf(view.worktree) as string;
  const known = stashes.makers(ledger, common);
  const present = await view.moves("refs/stash");
  const gone = [...known.keys()].filter((id) => !present.some((stash) => stash.id === id));
  const fresh = present.filter(({ id }) => !known.has(id));
  if (gone.length + fresh.length === 0) return;

  const siblings = worktrees.all(ledger).filter(({ worktree }) => commonFolderOf(worktree) === common);
  const lookedAt = Math.max(0, ...siblings.map(({ looked_at }) => looked_at ?? 0));
  const all = calls.all(ledger);
  const here = new Set(
    [...new Set(all.map(({ worktree }) => worktree))].filter((each) => commonFolderOf(each) === common),
  );
  const commands = all.filter(({ worktree }) => here.has(worktree));
  for (const { id, time } of fresh) {
    const to = time + SECOND_MILLISECONDS;
    stashes.add(ledger, common, id, gitRunner(commands, Math.min(to, Math.max(time, lookedAt)), to)?.agent ?? null);
  }

  const by = destroyerDuring(commands, lookedAt, Date.now())?.agent ?? undefined;
  const dropped = new Set(gone.filter((id) => stashes.remove(ledger, common, id)));
  for (const copy of copies.lost(ledger).filter(({ stash }) => stash && dropped.has(stash))) {
    const { worktree, path, agent } = copy;
    const { content } = readState(join(worktree, path), LIMITS.copyBytes);
    const isBack = (await view.gauge(copy))(content) > GONE_SHARE;
    copies.markLost(ledger, { ...copy, lost_by: by ?? copy.lost_by, stash: null });
    if (agent && !isBack)
      findings.ended.push({ agent, path, worktree, reason: "lost", by, isRecoverable: true, isDropped: true });
  }
}
