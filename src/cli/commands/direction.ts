import type { Command } from "commander";
import * as OPERATIONS from "../../operations/catalog.js";
import { subcommand } from "../help.js";
import { perform } from "../perform.js";
import { renderDiff, renderDirections } from "../render/swarm.js";
import { folder, joined } from "../render/words.js";

export function addDirectionCommands(program: Command): void {
  const direction = subcommand(
    program,
    "direction",
    "Keep a line of work in a worktree of its own",
    "postbook direction create cards",
  );
  subcommand(
    direction,
    "create <name>",
    "Make a worktree and a branch from this checkout",
    "postbook direction create cards",
  ).action((name, _options, command) =>
    perform(
      command,
      OPERATIONS.createDirection,
      { name, cwd: process.cwd() },
      ({ direction: made }) => `${made.name} is in ${folder(made.worktree)}, on ${made.branch}.`,
    ),
  );
  subcommand(direction, "list", "Show them", "postbook direction list").action((_options, command) =>
    perform(command, OPERATIONS.listDirections, {}, renderDirections),
  );
  subcommand(direction, "diff <name>", "Show its changes, committed or not", "postbook direction diff cards").action(
    (name, _options, command) => perform(command, OPERATIONS.diffDirection, { name }, renderDiff),
  );
  subcommand(
    direction,
    "merge <name>",
    "Merge it into the branch that it came from",
    "postbook direction merge cards --commit",
  )
    .option("--commit", "commit its uncommitted work first")
    .action((name, { commit = false }, command) =>
      perform(
        command,
        OPERATIONS.mergeDirection,
        { name, commit },
        ({ merged, into }) => `Merged ${merged} into ${into}.`,
      ),
    );
  subcommand(
    direction,
    "remove <name>",
    "Remove its worktree; unmerged commits keep their branch",
    "postbook direction remove cards",
  ).action((name, _options, command) =>
    perform(command, OPERATIONS.removeDirection, { name }, ({ removed, kept_branch }) =>
      joined(" ", `Removed ${removed}.`, kept_branch && `Its unmerged commits are on ${kept_branch}.`),
    ),
  );
}
