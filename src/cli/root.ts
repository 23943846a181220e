import { Command } from "commander";
import { VERSION } from "../version.js";
import { commandWord } from "./command-word.js";
import { examples } from "./help.js";
import { print, printError } from "./output.js";

/** The program with its global options, and no command yet. */
export function rootCommand(): Command {
  const program = new Command("postbook")
    .description("Mail for coding agents.")
    .option("--as <name>", "act as this agent, or as director")
    .option("--json", "print the result as JSON")
    .option("--retry-key <key>", "make the command safe to repeat")
    .option("--at <position|time>", "answer a query as of then, and change nothing")
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({
      outputError: () => {},
      writeErr: printError,
      writeOut: (text) => print(text.replace(/\n$/, "")),
    })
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
  if (commandWord(process.argv.slice(2)) !== "board") program.version(VERSION);

  return program.helpCommand(false);
}
