import { monotonicNow, within } from "../../machine/clock.js";
import * as worktrees from "../../store/ledger/worktrees.js";
import type { TaskContext } from "../operation.js";
import { type LookRequest, look } from "./look.js";

/** All the looks of one hook together. What takes longer is left to the watcher. */
const LOOKING_MILLISECONDS = 1800;

const deadlines = new WeakMap<TaskContext, number>();

/** A look that a harness waits for. */
export async function lookQuickly(request: LookRequest, context: TaskContext): Promise<void> {
  const deadline = deadlines.get(context) ?? monotonicNow() + LOOKING_MILLISECONDS;
  deadlines.set(context, deadline);
  const left = deadline - monotonicNow();
  if (
    left > 0 &&
    (await within(
      left,
      look(request, context).then(() => true),
    ))
  )
    return;
  worktrees.askForLook(await context.ledger(), request.worktree, Date.now());
}
