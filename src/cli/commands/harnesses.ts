import { type Command, Option } from "commander";
import { diagnose } from "../../doctor/doctor.js";
import { HARNESSES } from "../../events/catalog.js";
import { commaSeparated } from "../arguments.js";
import { subcommand } from "../help.js";
import { install, statusLine, uninstall } from "../installing.js";
import { mend } from "../mending.js";
import { EXIT } from "../output.js";
import { show } from "../perform.js";
import { renderDiagnosis } from "../render/doctor.js";
import { uninstallAll } from "../uninstall-all.js";

function changing(command: Command): Command {
  return command.option("-y, --yes", "do not ask").option("--dry-run", "show the changes, and make none");
}

function choosing(command: Command): Command {
  return changing(command)
    .option(
      "--harness <names>",
      `${HARNESSES.join(", ")} or all (default: all that are here)`,
      (value, earlier: string[] = []) => [...earlier, ...commaSeparated(value.toLowerCase())],
    )
    .addOption(
      new Option("--scope <scope>", "your own configuration, or this repository's")
        .choices(["user", "project"])
        .default("user"),
    );
}

export function addHarnessCommands(program: Command): void {
  choosing(
    subcommand(
      program,
      "install",
      "Connect your coding agents: tools, hooks and waking",
      "postbook install",
      "postbook install --harness codex --scope project",
    ),
  )
    .option("--tools <groups>", "which groups of tools to offer (default mail,files,board)", commaSeparated)
    .option("--wake", "wake idle sessions when mail arrives (the default)")
    .option("--no-wake", "do not")
    .option("--writable-root", "let the postbook command write from Codex's sandbox")
    .option("--print", "only print the snippets, to set it up by hand")
    .action(async (options, command) => install(options, command));

  choosing(
    subcommand(
      program,
      "uninstall",
      "Take Postbook out of your coding agents again",
      "postbook uninstall --harness codex",
      "postbook uninstall --all",
    ),
  )
    .option("--all", "everything, in every project: entries, guards, status line and processes")
    .option("--purge", "with --all, also delete the mail and its history")
    .action(async (options, command) => {
      if (options.all && options.harness)
        command.error("--all removes every harness, so it takes no --harness. Give one or the other.");
      if (options.purge && !options.all) command.error("--purge deletes all mail, so it needs --all.");
      await (options.all ? uninstallAll : uninstall)(options, command);
    });

  changing(
    subcommand(
      program,
      "doctor",
      "Check everything, and say how to mend each fault",
      "postbook doctor",
      "postbook doctor --fix",
    ),
  )
    .option("--fix", "mend Postbook's own entries, launcher and guards, after showing the change")
    .action(async (options, command) => {
      const mended = options.fix ? await mend(options, command) : undefined;
      const diagnosis = await diagnose();
      if (!diagnosis.ok) process.exitCode = EXIT.failed;
      show(command, { ...diagnosis, mended }, renderDiagnosis);
    });

  // Their plain forms never get here: `bin.ts` gives them a smaller program.
  changing(
    subcommand(
      program,
      "statusline",
      "Print your name and unread mail, for a status line",
      "postbook statusline --install",
    ),
  )
    .option("--install", "add it to Claude Code's, after what you have there")
    .option("--uninstall", "take it out again")
    .action(async (options, command) => {
      if (!options.install && !options.uninstall) command.error("Write statusline first, before any option.");
      await statusLine(options, command);
    });
  subcommand(
    program,
    "hook <harness> [event]",
    "Answer a harness's hook, whose payload is on standard input",
    "postbook hook codex < payload.json",
  ).action((_harness, _event, _options, command) => command.error("Write hook first, before any option."));
}
