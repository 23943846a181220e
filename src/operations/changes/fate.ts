import type { ChangeEnd } from "../../events/catalog.js";
import { MISSING } from "../../machine/file-state.js";
import { blobAt, type Move } from "../../machine/worktree.js";
import type { Change } from "../../projections/changes.js";
import type { Call } from "../../store/ledger/calls.js";
import * as copies from "../../store/ledger/copies.js";
import { destroyerDuring, removerDuring } from "./authors.js";
import { hasShrunk } from "./survival.js";
import type { FoundFile, WorktreeView } from "./view.js";

/** Work is gone once no more than this share of it is left. */
export const GONE_SHARE = 0.5;
const RECENT_COMMITS = 5;

export interface Ending {
  reason: ChangeEnd;
  /** Who did it, where that is known. It may be the owner. */
  by?: string | undefined;
  commit?: string | undefined;
  stash?: string | undefined;
  /** Most of the work is still there, and goes on as a new change. */
  isPartial?: boolean;
  /** It went during a command that need not have been the cause. */
  isInDoubt?: boolean;
}

/** A change that goes on was `edited` by its owner, or has `survived` whatever happened to its file. */
export type Fate = Ending | "edited" | "survived";

/** What has become of a change whose file is no longer as its copy has it, or is no longer uncommitted. */
export async function fateOf(change: Change, file: FoundFile, view: WorktreeView, coOwners: Change[]): Promise<Fate> {
  const copy = copies.ofChange(view.ledger, change);
  const head = view.head ?? undefined;
  if (!copy) return file.isUncommitted ? "edited" : { reason: head ? "committed" : "lost" };
  const state = view.read(file.path);
  const isUnchanged = copy.stamp === state.stamp || view.isCopyOf(copy, state);
  if (isUnchanged && file.isUncommitted) return "survived";
  if (isUnchanged && !view.status) return { reason: state.mode === null ? "reverted" : "ignored" };
  if (isUnchanged) return head && head !== copy.base ? { reason: "committed", commit: head } : { reason: "reverted" };

  const isOwn = file.author?.agent === change.agent;
  if (isOwn && file.isUncommitted && (state.mode !== null || copy.mode === null)) return "edited";
  const culprit = culpritOf(file, view);
  const by = culprit?.agent ?? undefined;
  const gone: Ending = { reason: by === change.agent ? "reverted" : "lost", by, isInDoubt: culprit?.kind === "shell" };
  if (!view.status) return gone;
  if (!copies.isWhole(copy) || (state.mode !== null && state.content === null)) {
    // With nothing to compare, only a file that git no longer lists shows an end.
    if (file.isUncommitted && state.mode !== null) return "survived";
    return head !== copy.base && !file.isUncommitted ? { reason: "committed", commit: head } : gone;
  }

  const shareIn = await view.gauge(copy);
  const holds = async (commit: string): Promise<boolean> =>
    shareIn(await blobAt(view.worktree, commit, file.path)) > GONE_SHARE;
  const isLater = ({ time }: Move): boolean => time + 1000 > copy.taken_at;
  for (const commit of await recentCommits(view, isLater))
    if (commit !== copy.base && (await holds(commit))) return { reason: "committed", commit };

  // A copy also holds the lines of whoever shared the file when it was taken, and they may well rework their own.
  const isShared = coOwners.some(({ agent, since }) => agent === by && Date.parse(since) < copy.taken_at);
  const isWholesale = culprit?.kind === "write" || culprit?.kind === "destructive";
  const share = file.isUncommitted ? shareIn(state.content) : 0;
  if (file.isUncommitted && isShared && culprit?.kind === "edit" && state.mode !== null) return "survived";
  const isCut = share < 1 && culprit?.kind !== "edit" && hasShrunk(copies.contentOf(view.ledger, copy), state.content);
  if (isWholesale ? share === 1 : share > GONE_SHARE && !isCut) return "survived";

  for (const { id } of (await view.moves("refs/stash")).filter(isLater))
    if ((await holds(id)) || (await holds(`${id}^3`))) return { reason: "stashed", by, stash: id };
  return { ...gone, isPartial: share > GONE_SHARE };
}

/** A missing file shows only the latest time at which it can have gone. */
function culpritOf({ author, stamp, time }: FoundFile, view: WorktreeView): Call | undefined {
  const earliest = stamp === MISSING ? Math.min(time, view.before?.looked_at ?? time) : time;
  if (author?.path) return author;
  const remover = stamp === MISSING ? removerDuring(view.calls, time, time) : undefined;
  return destroyerDuring(view.calls, earliest, time) ?? author ?? remover;
}

/** One command may have committed and then left the branch. */
async function recentCommits(view: WorktreeView, isLater: (move: Move) => boolean): Promise<Set<string>> {
  const made = (await view.moves("HEAD")).filter((move) => isLater(move) && move.action.startsWith("commit"));
  return new Set([view.head ?? [], ...made.slice(0, RECENT_COMMITS).map(({ id }) => id)].flat());
}
