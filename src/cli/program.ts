import { Command } from "commander";
import { VERSION } from "../version.js";
import { addAgentCommands } from "./commands/agents.js";
import { addBoardCommands } from "./commands/board.js";
import { addFileCommands } from "./commands/files.js";
import { addGuardCommands } from "./commands/guard.js";
import { addHarnessCommands } from "./commands/harnesses.js";
import { addLogCommands } from "./commands/log.js";
import { addMcpCommand } from "./commands/mcp.js";
import { addReadingCommands } from "./commands/reading.js";
import { addSendingCommands } from "./commands/sending.js";
import { addTeamCommands } from "./commands/team.js";
import { addWakeCommands } from "./commands/wake.js";
import { examples } from "./help.js";

export function buildProgram(): Command {
  const program = new Command("postbook")
    .description("Mail for coding agents.")
    .option("--as <name>", "act as this agent, or as director")
    .option("--json", "print the result as JSON")
    .option("--retry-key <key>", "make the command safe to repeat")
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .addHelpText(
      "after",
      examples(
        "postbook claim alice                      # in one terminal",
        "postbook claim bob                        # in another",
        'postbook request bob "Which port is the API on?"',
        "postbook send --help                      # every command has examples",
      ),
    );

  // A global option would swallow the one of `board read`.
  if (!process.argv.includes("board")) program.version(VERSION);

  addSendingCommands(program.commandsGroup("Writing:"));
  addReadingCommands(program.commandsGroup("Reading:"));
  addFileCommands(program.commandsGroup("Working together:"));
  addGuardCommands(program);
  addBoardCommands(program);
  addAgentCommands(program.commandsGroup("Agents:"));
  addTeamCommands(program);
  addLogCommands(program.commandsGroup("The log:"));
  addHarnessCommands(program.commandsGroup("Harnesses:"));
  addWakeCommands(program);
  addMcpCommand(program);
  return program.helpCommand(false);
}
