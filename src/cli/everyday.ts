import { commandWord } from "./command-word.js";
import { addAgentCommands } from "./commands/agents.js";
import { addBoardCommands } from "./commands/board.js";
import { addFileCommands } from "./commands/files.js";
import { addReadingCommands } from "./commands/reading.js";
import { addSendingCommands } from "./commands/sending.js";
import { rootCommand } from "./root.js";
import { run } from "./run.js";

// Only the commands that agents run all day, which `bin.ts` lists. Each group costs start-up time, so the likeliest comes first.
const program = rootCommand();
const isFound = (): boolean =>
  program.commands.some((command) => command.name() === commandWord(process.argv.slice(2)));
for (const add of [addReadingCommands, addSendingCommands, addFileCommands, addBoardCommands, addAgentCommands])
  if (!isFound()) add(program);
void run(program);
