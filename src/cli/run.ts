import { type Command, CommanderError } from "commander";
import { PostbookError } from "../errors.js";
import { EXIT, printFailure } from "./output.js";

/** Parses the command line and runs it, with every failure turned into its exit status. */
export async function run(program: Command): Promise<void> {
  try {
    await program.parseAsync();
  } catch (error) {
    const isUsage = error instanceof CommanderError;
    if (isUsage && error.exitCode === 0) return;
    process.exitCode = isUsage ? EXIT.usage : EXIT.failed;
    if (isUsage && error.code === "commander.help") return;
    printFailure(isUsage ? usageError(error, program) : PostbookError.from(error), process.argv.includes("--json"));
  }
}

/** The words of the command that parsing had come to, such as `postbook direction create`. */
function reachedCommand(command: Command): string {
  const [word = ""] = command.args;
  const next = command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
  return next ? `${command.name()} ${reachedCommand(next)}` : command.name();
}

function usageError({ message, code }: CommanderError, program: Command): PostbookError {
  const help = `See \`${reachedCommand(program)} --help\`.`;
  const hints: Record<string, string> = {
    "commander.excessArguments": `${message.includes("Expected 0") ? "It takes only options" : "Put quotes around text that has spaces"}. ${help}`,
    "commander.unknownOption": `Put -- before text that starts with a dash. ${help}`,
  };
  return new PostbookError("invalid_input", message.replace(/^error: /, "").replace("\n", " "), hints[code] ?? help);
}
