import { existsSync } from "node:fs";
import { PostbookError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { git, requireGit, uncommittedIn } from "../../machine/git.js";
import { gitFolderOf, gitLine } from "../../machine/worktree.js";
import { someOf } from "../../phrases.js";
import type { Direction } from "../../projections/directions.js";
import { requireAsSeen } from "../as-seen.js";
import { FLAG, OR_EMPTY, TEXT } from "../input/fields.js";
import { action } from "../operation.js";
import { type Checked, checkMerge } from "./checked-merge.js";
import { commandsFor } from "./configure-directions.js";
import { diffOf } from "./diff-direction.js";
import { recordDirectionEnd, refuseUncommitted, requireDirection } from "./direction.js";
import { fastForward, mergeMessage, mergeOrRefuse } from "./git-merge.js";
import { isCheckout, requireIntact } from "./intact.js";
import { refuseDanglingPointers, refuseNestedWork } from "./nested.js";
import { ADD_ALL, treeOf, uncommittedTree } from "./snapshot.js";

export interface Merged {
  merged: string;
  into: string;
  commit: string;
  /** Whether a check was run, and passed. */
  checked: boolean;
  /** It had nothing that its base lacks. */
  was_empty?: true;
}

/** It either works or leaves everything as it was. */
export const mergeDirection = action({
  name: "merge_direction",
  description: "Merge it, if that passes {check} or the repository's check; with {commit}, commit its work first.",
  access: "director",
  isLocalOnly: true,
  fields: {
    name: TEXT,
    commit: FLAG,
    if_digest: { ...TEXT, description: "Only if its diff still has this digest" },
    check: { ...TEXT, ...OR_EMPTY },
    timeout_s: { type: "number", exclusiveMinimum: 0, maximum: LIMITS.waitSeconds },
  },
  required: ["name"],

  async run(
    { name, commit: commitsFirst, check, if_digest, timeout_s: seconds = LIMITS.checkSeconds },
    context,
  ): Promise<Merged> {
    const direction = await requireIntact(await context.query((live) => requireDirection(name, live)));
    const { branch, base, origin } = direction;
    await requireReady(direction, commitsFirst);
    if (if_digest)
      requireAsSeen(if_digest, (await diffOf(direction.worktree, base)).digest, `${direction.name} has changed since`);
    const configured = commandsFor(origin, context.home);
    const commands = { ...configured, check: check === undefined ? configured.check : check.trim() };
    const isEmpty = await hasNothingNew(direction);
    const checked =
      commands.check && !isEmpty ? await checkMerge({ direction, commands, seconds }, context) : undefined;
    if (checked) await requireUnmoved(direction, checked, commitsFirst);

    const land = async (): Promise<void> => {
      await refuseUncommitted(direction);
      if (checked) await fastForward(direction, await commitToLand(direction, checked));
      else await mergeOrRefuse(direction, origin, `refs/heads/${branch}`);
    };
    // What an agent has added since it was found empty has not been checked.
    if (!isEmpty) await (commitsFirst ? withWorkCommitted(direction, land) : land());
    const commit = await gitLine(origin, ["rev-parse", "HEAD"]);
    await context.apply(recordDirectionEnd, { type: "direction.merged", data: { direction: direction.id, commit } });
    return { merged: direction.name, into: base, commit, checked: !!checked, ...(isEmpty && { was_empty: true }) };
  },
});

async function hasNothingNew({ worktree, base }: Direction): Promise<boolean> {
  const isMerged = (await git(worktree, "merge-base", "--is-ancestor", "HEAD", `refs/heads/${base}`)) !== undefined;
  return isMerged && (await uncommittedIn(worktree)).length === 0;
}

/** If the work does not land, it is uncommitted again, and staged as it was. */
async function withWorkCommitted({ name, worktree }: Direction, land: () => Promise<void>): Promise<void> {
  if ((await uncommittedIn(worktree)).length === 0) return land();
  const [before, staged] = [await gitLine(worktree, ["rev-parse", "HEAD"]), await gitLine(worktree, ["write-tree"])];
  let ours = before;
  try {
    await requireGit(worktree, ...ADD_ALL);
    await requireGit(worktree, "commit", "--quiet", "--message", `Work on ${name}`);
    ours = await gitLine(worktree, ["rev-parse", "HEAD"]);
    await land();
  } catch (error) {
    // This does nothing if an agent has committed meanwhile.
    const isUndone = (await git(worktree, "update-ref", "HEAD", before, ours)) !== undefined;
    if (isUndone) await git(worktree, "read-tree", "--reset", "-i", staged);
    throw error;
  }
}

async function requireReady(direction: Direction, commitsFirst: boolean | undefined): Promise<void> {
  const { name, worktree, branch, base, origin } = direction;
  if (!isCheckout(origin))
    throw new PostbookError(
      "not_found",
      `The checkout that ${name} came from, ${origin}, is gone.`,
      `Bring it back, or merge ${branch} by hand and run \`postbook direction remove ${name}\`.`,
    );
  for (const [folder, wanted] of [
    [origin, base],
    [worktree, branch],
  ] as const) {
    const refusal = (cause: string, hint: string): PostbookError =>
      new PostbookError("unmerged", `${folder} ${cause}.`, `${hint}, and try again.`);
    const lock = `${gitFolderOf(folder)}/index.lock`;
    if ((await git(folder, "branch", "--show-current")) !== wanted)
      throw refusal(`is not on ${wanted}`, `Run \`git switch ${wanted}\` there`);
    if (await git(folder, "rev-parse", "--quiet", "--verify", "MERGE_HEAD"))
      throw refusal("is in the middle of a merge", "Finish it or run `git merge --abort` there");
    if (existsSync(lock))
      throw refusal("is locked by another git", `Let that end, or delete ${lock} if none is running`);
  }
  await (commitsFirst ? refuseNestedWork(direction) : refuseUncommitted(direction));
  await refuseDanglingPointers(direction);
  // Aborting a merge could not bring back what was uncommitted where it happens.
  const inTheWay = (await uncommittedIn(origin)).filter(({ status }) => status !== "??").map(({ path }) => path);
  if (inTheWay.length > 0)
    throw new PostbookError(
      "unmerged",
      `${origin} has uncommitted changes: ${someOf(inTheWay)}.`,
      "Commit or stash them first.",
    );
}

function movedMeanwhile(what: string): PostbookError {
  return new PostbookError(
    "unmerged",
    `${what} has changed since the check began, so nothing was merged.`,
    "Merge again, to check what is there now.",
  );
}

async function requireUnmoved(
  direction: Direction,
  checked: Checked,
  commitsFirst: boolean | undefined,
): Promise<void> {
  await requireReady(direction, commitsFirst);
  if ((await gitLine(direction.origin, ["rev-parse", "HEAD"])) !== checked.base) throw movedMeanwhile(direction.base);
  if ((await uncommittedTree(direction)) !== (await treeOf(direction.origin, checked.tip)))
    throw movedMeanwhile(direction.name);
}

/** The checked merge. Work that was uncommitted then has its real commit now, which takes the snapshot's place. */
async function commitToLand(direction: Direction, { base, tip, merge }: Checked): Promise<string> {
  const { worktree } = direction;
  const head = await gitLine(worktree, ["rev-parse", "HEAD"]);
  if (head === tip) return merge;
  // A commit hook may have changed it.
  if ((await treeOf(worktree, head)) !== (await treeOf(worktree, tip))) throw movedMeanwhile(direction.name);
  const signing = (await git(worktree, "config", "--bool", "commit.gpgSign")) === "true" ? ["-S"] : [];
  const parents = ["-p", base, "-p", head];
  return gitLine(worktree, ["commit-tree", ...signing, ...parents, "-m", mergeMessage(direction), `${merge}^{tree}`]);
}
