import type { Command } from "commander";

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

/** A subcommand with its one-line summary and its examples. */
export function subcommand(parent: Command, usage: string, summary: string, ...exampleLines: string[]): Command {
  return parent
    .command(usage)
    .description(summary)
    .addHelpText("after", examples(...exampleLines));
}
