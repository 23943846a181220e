import type { Command, Help } from "commander";

/** What a person types on an ordinary day, in the order in which the day needs them. */
const DAILY = "overview go inbox reply send request agents work changes resume serve doctor".split(" ");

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

/** Changes only how the program's own help is laid out, so completion and the reference still see every command. */
export function putDailyFirst(program: Command): void {
  program.configureHelp({ ...program.configureHelp(), formatHelp: dailyHelp });
}

function dailyHelp(program: Command, help: Help): string {
  const commands = help.visibleCommands(program);
  const daily = DAILY.flatMap((name) => commands.filter((command) => command.name() === name));
  const others = commands.filter((command) => !daily.includes(command));
  const groups = [...new Set(others.map((command) => command.helpGroup()))];
  const namesIn = (group: string): string[] =>
    others.filter((command) => command.helpGroup() === group).map((command) => command.name());
  const section = (heading: string, rows: [term: string, text: string][]): string => {
    const width = Math.max(...rows.map(([term]) => term.length));
    return [heading, ...rows.map(([term, text]) => help.formatItem(term, width, text, help))].join("\n");
  };
  const sections = [
    `Usage: ${help.commandUsage(program)}`,
    `${program.description()} To connect yours, run \`postbook install\`.`,
    section(
      "Every day:",
      daily.map((command) => [command.name(), command.description()]),
    ),
    section(
      "The rest, which `postbook help all` describes:",
      groups.map((group) => [group.replace(/:$/, ""), namesIn(group).join(", ")]),
    ),
    section(
      "Options:",
      help.visibleOptions(program).map((option) => [help.optionTerm(option), help.optionDescription(option)]),
    ),
  ];
  return `${sections.join("\n\n")}\n`;
}
