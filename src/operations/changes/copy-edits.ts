import { join } from "node:path";
import { LIMITS } from "../../limits.js";
import { MISSING, readState, stampOf } from "../../machine/file-state.js";
import * as changes from "../../projections/changes.js";
import type { Call } from "../../store/ledger/calls.js";
import * as copies from "../../store/ledger/copies.js";
import * as seen from "../../store/ledger/seen.js";
import * as stops from "../../store/ledger/stops.js";
import * as worktrees from "../../store/ledger/worktrees.js";
import { groupBy } from "../group-by.js";
import type { TaskContext } from "../operation.js";
import { subjectOfEdit } from "./guard-edit.js";
import { lookQuickly } from "./quick-look.js";

/** Copies the files that these calls have edited. Only a file's first edit, or a shared file, has to ask git. */
export async function copyEdits(ended: Call[], context: TaskContext): Promise<void> {
  const ledger = await context.ledger();
  const unknown: { worktree: string; path: string }[] = [];
  for (const { worktree, path, agent, session, is_sure, stamp: before } of ended) {
    const stamp = path !== null && is_sure ? stampOf(join(worktree, path)) : before;
    if (path === null || stamp === null || stamp === before) continue;
    const now = Date.now();
    const [own, shared] = await context.query(({ tables }) =>
      changes.toFile(tables, { machine: context.machine, worktree }, path),
    );
    const isKnown = own?.agent === agent && !shared && stamp !== MISSING && copies.ofChange(ledger, own);
    if (isKnown) copies.keep(ledger, { ...own, base: null }, readState(join(worktree, path), LIMITS.copyBytes), now);
    else {
      unknown.push({ worktree, path });
      stops.remove(ledger, session, subjectOfEdit({ worktree, path }));
    }
    if (agent) seen.note(ledger, { worktree, agent, path, stamp, at: now });
    worktrees.askForLook(ledger, worktree, now);
  }
  for (const [worktree, files] of groupBy(unknown, (file) => file.worktree))
    await lookQuickly({ worktree, paths: files.map(({ path }) => path) }, context);
}
