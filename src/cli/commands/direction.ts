import type { Command } from "commander";
import * as OPERATIONS from "../../operations/catalog.js";
import { duration } from "../arguments.js";
import { subcommand } from "../help.js";
import { perform } from "../perform.js";
import { renderDiff, renderDirections } from "../render/swarm.js";
import { folder, joined } from "../render/words.js";
import { showingOutput } from "../running.js";

const performRunning: typeof perform = (command, operation, input, render) =>
  showingOutput(command, (options) => perform(command, operation, input, render, options));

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
    performRunning(
      command,
      OPERATIONS.createDirection,
      { name, cwd: process.cwd() },
      ({ direction: made, continued }) =>
        `${made.name} is in ${folder(made.worktree)}, on ${made.branch}${continued ? ", with the commits that it had" : ""}.`,
    ),
  );
  subcommand(
    direction,
    "configure",
    "Show or choose this repository's check and set-up, on this machine",
    'postbook direction configure --check "npm test" --setup "npm ci"',
  )
    .option("--check <command>", "a merge has to pass this; empty for none")
    .option("--setup <command>", "runs first, and in each new direction; empty for none")
    .action((options, command) =>
      perform(command, OPERATIONS.configureDirections, { ...options, cwd: process.cwd() }, ({ check, setup }) =>
        joined("\n", `Check:  ${check ?? "none"}`, `Set-up: ${setup ?? "none"}`),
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
    .option("--check <command>", "merge only if this passes, in place of the configured check")
    .option("--timeout <duration>", "for the set-up and for the check (default 30m)", duration)
    .action((name, { commit = false, check, timeout }, command) =>
      performRunning(
        command,
        OPERATIONS.mergeDirection,
        { name, commit, check, timeout_s: timeout },
        ({ merged, into, checked, was_empty }) =>
          was_empty
            ? `${merged} has nothing that ${into} lacks.`
            : `Merged ${merged} into ${into}${checked ? "; its check passed" : ", with no check"}.`,
      ),
    );
  subcommand(
    direction,
    "remove <name>",
    "Remove its worktree; unmerged commits keep their branch",
    "postbook direction remove cards",
  )
    .option("--force", "also delete its ignored files, and its submodules' unpushed commits")
    .action((name, options, command) =>
      perform(
        command,
        OPERATIONS.removeDirection,
        { name, ...options },
        ({ removed, kept_branch, kept_folder, kept_because }) =>
          joined(
            " ",
            `Removed ${removed}.`,
            kept_branch && `Its branch, ${kept_branch}, is kept${kept_folder ? "" : " for its unmerged commits"}.`,
            kept_folder && `${folder(kept_folder)} is still there, because ${kept_because}.`,
          ),
      ),
    );
}
