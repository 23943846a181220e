import { addAgentCommands } from "./commands/agents.js";
import { addBoardCommands } from "./commands/board.js";
import { addFileCommands } from "./commands/files.js";
import { addReadingCommands } from "./commands/reading.js";
import { addSendingCommands } from "./commands/sending.js";
import { addWorkCommands } from "./commands/work.js";
import { rootCommand } from "./root.js";

/** The commands that agents run all day. Each group costs start-up time, so the likeliest comes first. */
export const EVERYDAY_GROUPS = [
  addReadingCommands,
  addSendingCommands,
  addFileCommands,
  addBoardCommands,
  addAgentCommands,
  addWorkCommands,
];

/** Their names, which the build hands to `bin.ts`. */
export function everydayCommands(): string[] {
  const program = rootCommand();
  for (const add of EVERYDAY_GROUPS) add(program);
  return program.commands.map((command) => command.name());
}
