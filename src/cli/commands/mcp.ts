import type { Command } from "commander";
import { commaSeparated } from "../arguments.js";
import { subcommand } from "../help.js";

export function addMcpCommand(program: Command): void {
  subcommand(
    program,
    "mcp",
    "Serve the tools over standard input and output",
    "claude mcp add -s user postbook -- postbook mcp --brief",
  )
    .option("--tools <groups>", "which groups to offer, separated by commas", commaSeparated)
    .option("--brief", "give results in the short form that suits a model")
    .action(async (options) => {
      const { serveStdio } = await import("../../api/mcp/stdio.js");
      await serveStdio(options);
    });
}
