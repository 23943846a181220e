import type { Command } from "commander";
import * as OPERATIONS from "../../operations/catalog.js";
import { subcommand } from "../help.js";
import { perform } from "../perform.js";
import { renderTaken, renderWork } from "../render/work.js";

export function addWorkCommands(program: Command): void {
  subcommand(program, "take [id]", "Take the next work that is on offer to you, or this one", "postbook take").action(
    (id, _options, command) => perform(command, OPERATIONS.take, { id }, renderTaken),
  );

  subcommand(program, "work", "Show open work: who has each piece, and what it waits for", "postbook work")
    .option("--cursor <cursor>", "go on where the last page ended")
    .action((options, command) => perform(command, OPERATIONS.listWork, options, renderWork));
}
