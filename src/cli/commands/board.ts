import type { Command } from "commander";
import * as OPERATIONS from "../../operations/catalog.js";
import { subcommand } from "../help.js";
import { perform } from "../perform.js";
import { renderEntries, renderWatching, renderWritten } from "../render/board.js";
import { textOf } from "../text-input.js";

const IF_VERSION = ["--if-version <n>", "only if the key is still at this version; 0 for only if it is new"] as const;

export function addBoardCommands(program: Command): void {
  const board = subcommand(
    program,
    "board",
    "Read, write and watch the shared key-value store",
    "postbook board write api/port 8080",
    "postbook board read api/port",
  );
  const scoped = (usage: string, summary: string, ...examples: string[]): Command =>
    subcommand(board, usage, summary, ...examples).option(
      "--scope <scope>",
      "repo:NAME, team:NAME or global (default: this repository)",
    );
  const paged = (command: Command): Command =>
    command
      .option("--limit <n>", "entries on a page (default 100)")
      .option("--cursor <cursor>", "continue from the page before");

  scoped("write <key> [value]", "Set a key", "postbook board write plan --file plan.md --if-version 3")
    .option("--file <path>", "take the value from a file")
    .option(...IF_VERSION)
    .action(async (key, text, { file, ifVersion, scope }, command) => {
      const input = { key, value: await textOf(text, file, command), if_version: ifVersion, scope };
      await perform(command, OPERATIONS.boardWrite, input, renderWritten);
    });

  scoped("delete <key>", "Delete a key; its history stays", "postbook board delete plan")
    .option(...IF_VERSION)
    .action((key, { ifVersion, scope }, command) =>
      perform(command, OPERATIONS.boardWrite, { key, delete: true, if_version: ifVersion, scope }, renderWritten),
    );

  scoped("read <key>", "Print a key's value", "postbook board read plan", "postbook board read plan --version 2")
    .option("--version <n>", "an earlier version")
    .action((key, options, command) =>
      perform(command, OPERATIONS.boardRead, { ...options, key }, ({ value }) => value?.replace(/\n$/, "") ?? ""),
    );

  paged(scoped("list [prefix]", "List keys", "postbook board list api/")).action((prefix, options, command) =>
    perform(command, OPERATIONS.boardRead, { ...options, prefix }, renderEntries),
  );

  paged(scoped("history <key>", "List a key's versions, newest first", "postbook board history plan")).action(
    (key, options, command) =>
      perform(command, OPERATIONS.boardRead, { ...options, key, history: true }, renderEntries),
  );

  scoped("watch [keys...]", "Get mail when others change these keys or globs", "postbook board watch plan 'api/**'")
    .option("--stop", "stop watching these, or everything in the scope")
    .action((keys, options, command) => perform(command, OPERATIONS.boardWatch, { ...options, keys }, renderWatching));
}
