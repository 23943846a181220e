import type { Command } from "commander";
import { addAgentCommands } from "./commands/agents.js";
import { addAuditCommands } from "./commands/audit.js";
import { addBoardCommands } from "./commands/board.js";
import { addDirectionCommands } from "./commands/direction.js";
import { addDirectorCommands } from "./commands/director.js";
import { addFileCommands } from "./commands/files.js";
import { addGuardCommands } from "./commands/guard.js";
import { addHarnessCommands } from "./commands/harnesses.js";
import { addLogCommands } from "./commands/log.js";
import { addMcpCommand } from "./commands/mcp.js";
import { addReadingCommands } from "./commands/reading.js";
import { addSendingCommands } from "./commands/sending.js";
import { addServerCommands } from "./commands/server.js";
import { addSwarmCommands } from "./commands/swarm.js";
import { addTeamCommands } from "./commands/team.js";
import { addWakeCommands } from "./commands/wake.js";
import { rootCommand } from "./root.js";

export function buildProgram(): Command {
  const program = rootCommand();
  addSendingCommands(program.commandsGroup("Writing:"));
  addReadingCommands(program.commandsGroup("Reading:"));
  addFileCommands(program.commandsGroup("Working together:"));
  addGuardCommands(program);
  addBoardCommands(program);
  addAgentCommands(program.commandsGroup("Agents:"));
  addTeamCommands(program);
  addDirectorCommands(program.commandsGroup("The director:"));
  addLogCommands(program.commandsGroup("The log:"));
  addAuditCommands(program);
  addHarnessCommands(program.commandsGroup("Harnesses:"));
  addWakeCommands(program);
  addMcpCommand(program);
  addSwarmCommands(program.commandsGroup("Swarms:"));
  addDirectionCommands(program);
  addServerCommands(program.commandsGroup("The server:"));
  return program;
}
