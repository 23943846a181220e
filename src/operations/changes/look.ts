import { join } from "node:path";
import { LIMITS } from "../../limits.js";
import { MISSING, stampOf } from "../../machine/file-state.js";
import { commonFolderOf, gitFolderOf, literalPathspec, type Status, statusOf } from "../../machine/worktree.js";
import * as changes from "../../projections/changes.js";
import * as conflicts from "../../projections/conflicts.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import { loadSettings } from "../../settings.js";
import * as calls from "../../store/ledger/calls.js";
import * as copies from "../../store/ledger/copies.js";
import { digestOf, type Ledger } from "../../store/ledger/ledger.js";
import * as seen from "../../store/ledger/seen.js";
import * as worktrees from "../../store/ledger/worktrees.js";
import type { Context, LiveContext } from "../context.js";
import type { TaskContext } from "../operation.js";
import { ChangeFinder } from "./find-changes.js";
import { findMoves, findStashes } from "./find-history.js";
import { recordLook } from "./record-look.js";
import { copyUnowned } from "./unowned.js";
import { WorktreeView } from "./view.js";

/** A look at another worktree may still need them, to say who made a stash. */
const CALLS_KEPT_MILLISECONDS = 10 * 60 * 1000;
const LONGEST_CALL_MILLISECONDS = 60 * 60 * 1000;

export interface LookRequest {
  worktree: string;
  /** Only these files. */
  paths?: string[] | undefined;
  /** Nobody waits for it, so a command that is running may finish first. */
  isPatient?: boolean;
}

export async function isRecording({ home, store }: TaskContext): Promise<boolean> {
  return loadSettings(home).settings["changes.guard"] !== "off" && store.read(() => store.mayWrite("change.started"));
}

/** Brings the log and the copies up to date with a worktree. Undefined if that has been removed. */
export async function look(request: LookRequest, context: TaskContext): Promise<Status | undefined> {
  const { worktree, isPatient = false } = request;
  const site = { machine: context.machine, worktree };
  const ledger = await context.ledger();
  const startedAt = Date.now();
  // Read before git is asked, a change that starts meanwhile cannot be taken for one that is over.
  const { all, resident, fingerprint } = await context.query((live) => {
    endAbandonedCalls(ledger, live);
    const all = changes.at(live.tables, site);
    return { all, resident: roster.inWorktree(live.tables, worktree).at(-1), fingerprint: fingerprintOf(site, live) };
  });
  const paths = narrowed(request, all);
  const open = all.filter(({ path }) => !paths || paths.includes(path));
  const status = gitFolderOf(worktree) ? await statusOf(worktree, paths?.map(literalPathspec)) : undefined;

  const view = new WorktreeView(worktree, status, startedAt, ledger);
  const finder = new ChangeFinder(view, open, isPatient);
  const { findings } = finder;
  await finder.run(!paths);
  if (status) await findMoves(view, resident?.branch ?? null, findings);
  markLosses(finder, view);
  if (status && !paths) await findStashes(view, findings);

  const { started, ended, byShell, switched } = findings;
  const known = all[0]?.repository ?? resident?.repository;
  if (known && !paths) await copyUnowned(finder, view, known);
  if (started.length + ended.length + byShell.length > 0 || switched) {
    const repository = known ?? (await context.locate(worktree, "any"));
    await context.apply(recordLook, { site, repository, findings });
    await context.query(({ tables }) => updateCopies(finder, view, (path) => changes.toFile(tables, site, path)));
  }
  if (!paths) finish(view, fingerprint);
  if (finder.isUnsettled) worktrees.askForLook(ledger, worktree, Date.now());
  return status;
}

/** A file that has gone may have moved, which only a look at everything shows. */
function narrowed({ worktree, paths }: LookRequest, open: changes.Change[]): string[] | undefined {
  if (!paths || paths.length > LIMITS.reservedPaths) return undefined;
  return open.some(({ path }) => paths.includes(path) && stampOf(join(worktree, path)) === MISSING) ? undefined : paths;
}

/** It comes before the log's event, so that nobody is told to recover what cannot be recovered yet. */
function markLosses({ findings }: ChangeFinder, { ledger, worktree, startedAt }: WorktreeView): void {
  for (const { path, origin = null, agent, by = null, stash = null, isRecoverable } of findings.ended) {
    const copy = isRecoverable && copies.ofChange(ledger, { worktree, path, origin });
    if (copy) copies.markLost(ledger, { id: copy.id, agent, lost_at: startedAt, lost_by: by, stash });
  }
}

function updateCopies(finder: ChangeFinder, view: WorktreeView, openTo: (path: string) => changes.Change[]): void {
  const { ledger, worktree, head } = view;
  for (const { path, origin = null, isRecoverable } of finder.findings.ended) {
    const copy = !isRecoverable && copies.ofChange(ledger, { worktree, path, origin });
    if (copy) copies.remove(ledger, copy);
  }
  for (const copy of finder.returned) copies.remove(ledger, copy);
  for (const { agent, path, state } of finder.findings.started) {
    const change = openTo(path).find((each) => each.agent === agent);
    if (change && !copies.ofChange(ledger, change)) copies.keep(ledger, { ...change, base: head }, state, Date.now());
  }
}

function finish({ ledger, worktree, startedAt }: WorktreeView, fingerprint: number): void {
  worktrees.noteLook(ledger, worktree, startedAt, fingerprint);
  calls.forgetEndedBefore(ledger, worktree, startedAt - CALLS_KEPT_MILLISECONDS);
  copies.prune(ledger, startedAt);
  for (const table of [seen, worktrees]) table.forgetBefore(ledger, startedAt - LIMITS.copySeconds * 1000);
}

/** No hook reports the end of a command that was interrupted, or whose harness was killed. */
function endAbandonedCalls(ledger: Ledger, { tables, presence }: LiveContext): void {
  calls.abandonOlderThan(ledger, Date.now() - LONGEST_CALL_MILLISECONDS);
  for (const key of calls.sessionsAtWork(ledger)) {
    const session = sessions.latestWithKey(tables, key);
    if (!session) continue;
    const isLast = session.ended_at !== null || presence.livenessOf(session.process) === "dead";
    const { state } = presence.activityOf(session.id);
    if (isLast || state === "interrupted" || state === "failed")
      calls.endAll(ledger, key, Date.now(), { isSure: false, isLast });
  }
}

/** It changes with whatever a person may do through git, and with the files that are in conflict. */
export function fingerprintOf({ machine, worktree }: changes.Site, { tables }: Context): number {
  const [own, common] = [gitFolderOf(worktree), commonFolderOf(worktree)];
  const contested = conflicts
    .all(tables)
    .filter((conflict) => conflict.machine === machine && [conflict.left, conflict.right].includes(worktree))
    .slice(0, LIMITS.reservedPaths)
    .map(({ path }) => join(worktree, path));
  const files = own
    ? [`${own}/index`, `${own}/HEAD`, `${own}/logs/HEAD`, `${common}/logs/refs/stash`, ...contested]
    : [];
  return digestOf(files.map(stampOf).join());
}

/** Those whose file is no longer as it was last seen. It asks no git. */
export function outOfStep(open: changes.Change[], ledger: Ledger): changes.Change[] {
  return open.filter(
    (change) => copies.ofChange(ledger, change)?.stamp !== stampOf(join(change.worktree, change.path)),
  );
}
