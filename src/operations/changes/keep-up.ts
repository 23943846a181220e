import { join } from "node:path";
import { monotonicNow } from "../../machine/clock.js";
import { recordFault } from "../../machine/faults.js";
import { stampOf } from "../../machine/file-state.js";
import * as changes from "../../projections/changes.js";
import * as conflicts from "../../projections/conflicts.js";
import * as copies from "../../store/ledger/copies.js";
import { hasLedger, type Ledger } from "../../store/ledger/ledger.js";
import * as worktrees from "../../store/ledger/worktrees.js";
import type { LiveContext } from "../context.js";
import { type TaskContext, task } from "../operation.js";
import { compareForAgents } from "./compare.js";
import { fingerprintOf, isRecording, look, outOfStep } from "./look.js";
import { liveAgents } from "./peers.js";
import { callWatcher } from "./watcher-bell.js";

/** Asks for a look wherever files or git have moved with no hook to say so. It asks no git. */
function poll(ledger: Ledger, machine: string, isThorough: boolean, context: LiveContext): void {
  const { tables } = context;
  const live = isThorough ? undefined : liveAgents(context).map(({ repository }) => repository);
  const changed = changes.sites(tables).filter(({ repository }) => live?.includes(repository) ?? true);
  const contested = conflicts
    .all(tables)
    .flatMap(({ left, right, ...rest }) => [left, right].map((worktree) => ({ ...rest, worktree })));
  const here = [...changed, ...contested].filter((site) => site.machine === machine);
  for (const worktree of new Set([...here.map((site) => site.worktree), ...copies.worktreesWithUnowned(ledger)])) {
    const site = { machine, worktree };
    const hasMoved = worktrees.get(ledger, worktree)?.fingerprint !== fingerprintOf(site, context);
    const isTouched = ({ path, stamp }: copies.FileCopy): boolean => stampOf(join(worktree, path)) !== stamp;
    if (
      hasMoved ||
      copies.unowned(ledger, worktree).some(isTouched) ||
      outOfStep(changes.at(tables, site), ledger).length > 0
    )
      worktrees.askForLook(ledger, worktree, Date.now());
  }
}

/** A worktree that git cannot read must not hold up the others, or be tried without end. */
async function lookWhereOwed(context: TaskContext, isPatient: boolean): Promise<void> {
  const ledger = await context.ledger();
  for (const { worktree } of worktrees.all(ledger).filter(({ due_since }) => due_since !== null)) {
    await look({ worktree, isPatient }, context).catch((error) => {
      if (!/^unmerged$/.test(error.code)) throw error;
      recordFault("changes", error, context.home);
      return context.query((live) =>
        worktrees.giveUp(ledger, worktree, fingerprintOf({ machine: context.machine, worktree }, live)),
      );
    });
  }
}

async function compareWhereOwed(context: TaskContext): Promise<void> {
  const ledger = await context.ledger();
  const owed = worktrees.all(ledger).flatMap(({ worktree, is_compared }) => (is_compared ? [] : worktree));
  for (const worktree of owed) worktrees.noteCompared(ledger, worktree);
  if (owed.length > 0) await compareForAgents(owed, context);
}

/** Before an answer that shows changes. It never fails, since the log alone still gives one. */
export async function catchUpOnChanges(context: TaskContext): Promise<void> {
  if (!hasLedger(context.home)) return;
  try {
    if (!(await isRecording(context))) return;
    const ledger = await context.ledger();
    await context.query((live) => poll(ledger, context.machine, true, live));
    await lookWhereOwed(context, false);
  } catch (error) {
    recordFault("changes", error, context.home);
  }
}

/** The same, and conflicts that may have begun or ended too. */
export async function catchUpOnConflicts(context: TaskContext): Promise<void> {
  await catchUpOnChanges(context);
  if (!hasLedger(context.home) || (await context.query(({ tables }) => conflicts.all(tables))).length === 0) return;
  await compareWhereOwed(context).catch((error) => recordFault("changes", error, context.home));
}

export interface Round {
  /** Whether this process is the watcher. */
  isWatching: boolean;
  isOwed: boolean;
  /** What its parts took, by which the watcher paces itself. */
  spent: Partial<Record<"poll" | "look" | "compare", number>>;
}

/** One round of the home's watcher. Any process that lasts may be that, and takes it up when no other has. */
export const watchChanges = task("watch_changes", async (parts: (keyof Round["spent"])[], context): Promise<Round> => {
  const idle = { isWatching: false, isOwed: false, spent: {} };
  if (!hasLedger(context.home)) return idle;
  const ledger = await context.ledger();
  const watcher = worktrees.liveWatcher(ledger, Date.now());
  if (watcher !== undefined && watcher !== process.pid) return idle;
  if (!(await isRecording(context))) return idle;
  if (watcher === undefined) worktrees.setWatcher(ledger, process.pid, Date.now());

  const work = {
    poll: () => context.query((live) => poll(ledger, context.machine, false, live)),
    look: () => lookWhereOwed(context, true),
    compare: () => compareWhereOwed(context),
  };
  const spent: Round["spent"] = {};
  for (const part of parts) {
    const start = monotonicNow();
    await work[part]();
    spent[part] = monotonicNow() - start;
  }
  const isOwed = worktrees.all(ledger).some(({ due_since, is_compared }) => due_since !== null || !is_compared);
  return { isWatching: true, isOwed, spent };
});

/** True if something is still owed, which a hook may have asked for a moment ago. */
export const stopWatching = task("stop_watching", async (_input: undefined, context): Promise<boolean> => {
  if (!hasLedger(context.home)) return false;
  const ledger = await context.ledger();
  return worktrees.resign(ledger, process.pid) && worktrees.all(ledger).some(({ due_since }) => due_since !== null);
});

/** For a watcher that is ending with its session, whose last command may not have been looked at. */
export const handOverWatching = task("hand_over_watching", async (_input: undefined, context): Promise<void> => {
  if (await stopWatching.run(undefined, context))
    callWatcher(await context.ledger(), context.home, { mayStartOne: true });
});
