import { commandWord } from "./command-word.js";
import { EVERYDAY_GROUPS } from "./everyday-groups.js";
import { rootCommand } from "./root.js";
import { run } from "./run.js";

const program = rootCommand();
const isFound = (): boolean =>
  program.commands.some((command) => command.name() === commandWord(process.argv.slice(2)));
for (const add of EVERYDAY_GROUPS) if (!isFound()) add(program);
void run(program);
