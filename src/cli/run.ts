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
    printFailure(
      isUsage ? usageError(error, program.args[0]) : PostbookError.from(error),
      process.argv.includes("--json"),
    );
  }
}

function usageError({ message, code }: CommanderError, command: string | undefined): PostbookError {
  const help = `See \`postbook ${code === "commander.unknownCommand" || !command ? "" : `${command} `}--help\`.`;
  const hints: Record<string, string> = {
    "commander.excessArguments": `Put quotes around text that has spaces. ${help}`,
    "commander.unknownOption": `Put -- before text that starts with a dash. ${help}`,
  };
  return new PostbookError("invalid_input", message.replace(/^error: /, "").replace("\n", " "), hints[code] ?? help);
}
