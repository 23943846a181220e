import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { PostbookError } from "../../errors.js";
import type { EventData } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import { requireGit } from "../../machine/git.js";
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

export const recordDirection = internal(
  "record_direction",
  ({ place, ...made }: Omit<EventData["direction.created"], "repository"> & { place: Place }, context): Draft[] => {
    const { id: repository, drafts } = ensureRepository(place, context);
    return [...drafts, { type: "direction.created", data: { ...made, repository } }];
  },
);

export const createDirection = action({
  name: "create_direction",
  description: "Make the direction {name} from the checkout {cwd}.",
  access: "director",
  isLocalOnly: true,
  fields: { name: TEXT, cwd: TEXT },
  required: ["name", "cwd"],

  async run(input, context): Promise<{ direction: DirectionView }> {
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
    if (existsSync(made.worktree))
      throw new PostbookError("name_taken", `${made.worktree} exists already.`, "Choose another name.");
    const { setup } = commandsFor(made.origin, home);
    await requireGit(made.origin, "worktree", "add", "--quiet", "-b", made.branch, made.worktree);
    if (setup) await setUp(made, setup, context);
    await apply(recordDirection, { ...made, place });
    return query((live) => ({ direction: directionView(requireDirection(name, live), live) }));
  },
});

/** If it fails, the worktree and its branch go again, so that the same call can be repeated. */
async function setUp(
  { name, worktree, branch, origin }: Pick<directions.Direction, "name" | "worktree" | "branch" | "origin">,
  line: string,
  context: ActionContext,
): Promise<void> {
  const { failure, output } = await runInWorktree(line, worktree, origin, LIMITS.checkSeconds, context);
  if (!failure) return;
  await requireGit(origin, "worktree", "remove", "--force", worktree);
  await requireGit(origin, "branch", "--delete", "--force", branch);
  const ending = !context.onOutput && output.trim() ? ` Its output ends:\n\n${output.trim()}` : "";
  throw new PostbookError(
    "unmerged",
    `The set-up of ${name} ${failure}, so it was not created.${ending}`,
    "Mend the command with `postbook direction configure --setup`, and try again.",
  );
}
