import { existsSync, mkdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { PostbookError } from "../../errors.js";
import type { EventData } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import { git, requireGit } from "../../machine/git.js";
import { guardNewWorktree } from "../../machine/git-hooks/worktree-guard.js";
import { resolveTyped } from "../../machine/paths.js";
import type { Place } from "../../machine/place.js";
import * as directions from "../../projections/directions.js";
import { newName } from "../agents/names.js";
import { ensureRepository } from "../agents/placement.js";
import { TEXT } from "../input/fields.js";
import { type ActionContext, action, internal } from "../operation.js";
import { runInWorktree } from "./checked-merge.js";
import { commandsFor } from "./configure-directions.js";
import { type DirectionView, directionView, requireDirection } from "./direction.js";
import { hasBranch, isCheckout, worktreeWith } from "./intact.js";

export const recordDirection = internal(
  "record_direction",
  ({ place, ...made }: Omit<EventData["direction.created"], "repository"> & { place: Place }, context): Draft[] => {
    const { id: repository, drafts } = ensureRepository(place, context);
    return [...drafts, { type: "direction.created", data: { ...made, repository } }];
  },
);

export interface Created {
  direction: DirectionView;
  /** Its branch was there already, as after a removal with unmerged commits. */
  continued?: true;
}

export const createDirection = action({
  name: "create_direction",
  description: "Make the direction {name} from the checkout {cwd}.",
  access: "director",
  isLocalOnly: true,
  fields: { name: TEXT, cwd: TEXT },
  required: ["name", "cwd"],

  async run(input, context): Promise<Created> {
    const { locate, query, apply, home } = context;
    const [name, cwd] = [newName(input.name), resolveTyped(homedir(), input.cwd)];
    const place = await locate(cwd, "current");
    if (!place.branch || !place.head)
      throw new PostbookError(
        "invalid_input",
        `${cwd} is not on a git branch that has a commit.`,
        "Check out the branch that it is to be merged into.",
      );
    if (await query(({ tables }) => directions.all(tables).some((other) => other.name === name))) {
      throw new PostbookError("name_taken", `There is a direction named ${name} already.`, "Choose another name.");
    }
    const made = {
      name,
      worktree: join(dirname(place.worktree), `${basename(place.worktree)}-${name}`),
      branch: `direction/${name}`,
      base: place.branch,
      origin: place.worktree,
    };
    await requireFreeBranch(made);
    const { setup } = commandsFor(made.origin, home);
    const continued = await hasBranch(made.origin, made.branch);
    // Making the folder claims it, so that a failure never undoes another call's work.
    if (existsSync(made.worktree) || !mkdirSync(made.worktree, { recursive: true }))
      throw new PostbookError(
        "name_taken",
        `${made.worktree} exists already.`,
        "Move it away, or choose another name.",
      );
    try {
      await addWorktree(made, continued);
      if (setup) await setUp(made, setup, context);
      await guardNewWorktree(made.worktree);
      await apply(recordDirection, { ...made, place });
    } catch (error) {
      // So that the same call can be repeated.
      await git(made.origin, "worktree", "remove", "--force", made.worktree);
      rmSync(made.worktree, { recursive: true, force: true });
      if (!continued) await git(made.origin, "branch", "--delete", "--force", made.branch);
      throw error;
    }
    const direction = await query((live) => directionView(requireDirection(name, live), live));
    return { direction, ...(continued && { continued }) };
  },
});

type Made = Pick<directions.Direction, "name" | "worktree" | "branch" | "origin">;

async function requireFreeBranch({ branch, origin }: Made): Promise<void> {
  if ((await git(origin, "check-ref-format", "--branch", branch)) === undefined)
    throw new PostbookError(
      "invalid_input",
      `Git allows no branch named ${branch}.`,
      "Choose a name without two dots in a row, and without . or .lock at its end.",
    );
  if (await hasBranch(origin, dirname(branch)))
    throw new PostbookError(
      "name_taken",
      `A branch named ${dirname(branch)} leaves no room for ${branch}.`,
      `Rename it with \`git branch --move ${dirname(branch)} NAME\`.`,
    );
  const holder = await worktreeWith(branch, origin);
  if (holder)
    throw new PostbookError(
      "name_taken",
      `${branch} is checked out in ${holder}.`,
      `Choose another name, or free it with \`git worktree repair ${holder}; git worktree remove ${holder}\`.`,
    );
}

async function addWorktree({ name, worktree, branch, origin }: Made, continued: boolean): Promise<void> {
  const where = continued ? [worktree, branch] : ["-b", branch, worktree];
  await requireGit(origin, "worktree", "add", "--quiet", ...where).catch((cause: PostbookError) => {
    const hint = isCheckout(worktree) ? "Mend the repository's post-checkout hook, and try again." : cause.hint;
    throw new PostbookError("unmerged", `${name} was not created, since ${cause.message}`, hint, { cause });
  });
}

async function setUp({ name, worktree, origin }: Made, line: string, context: ActionContext): Promise<void> {
  const { failure, output } = await runInWorktree(line, worktree, origin, LIMITS.checkSeconds, context);
  if (!failure) return;
  const ending = !context.onOutput && output.trim() ? ` Its output ends:\n\n${output.trim()}` : "";
  throw new PostbookError(
    "unmerged",
    `The set-up of ${name} ${failure}, so it was not created.${ending}`,
    "Mend the command with `postbook direction configure --setup`, and try again.",
  );
}
