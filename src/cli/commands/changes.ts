import type { Command } from "commander";
import * as OPERATIONS from "../../operations/catalog.js";
import { subcommand } from "../help.js";
import { perform } from "../perform.js";
import { renderChanges, renderConflicts, renderRecovery } from "../render/changes.js";

export function addChangeCommands(program: Command): void {
  subcommand(
    program,
    "changes [paths...]",
    "Show who has uncommitted changes to which files",
    "postbook changes src/auth",
  )
    .option("--all", "in every repository")
    .option("--cursor <cursor>", "go on where the last page ended")
    .action((paths, options, command) =>
      perform(command, OPERATIONS.listChanges, { ...options, paths }, renderChanges),
    );

  subcommand(
    program,
    "conflicts",
    "Check whether the worktrees' work, committed or not, would merge",
    "postbook conflicts",
  )
    .option("--all", "in every repository")
    .action((options, command) => perform(command, OPERATIONS.listConflicts, options, renderConflicts));

  subcommand(
    program,
    "recover [paths...]",
    "Put back uncommitted work that was lost; without paths, list it",
    "postbook recover",
    "postbook recover src/auth.ts",
  )
    .option("--of <agent>", "only this agent's work")
    .action((paths, options, command) => perform(command, OPERATIONS.recover, { ...options, paths }, renderRecovery));
}
