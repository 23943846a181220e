import { addMcpCommand } from "./commands/mcp.js";
import { rootCommand } from "./root.js";
import { run } from "./run.js";

const program = rootCommand();
addMcpCommand(program);
void run(program);
