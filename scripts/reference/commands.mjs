import { code, prose, table } from "./markdown.mjs";

const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());
const subcommandsOf = (command) =>
  command
    .createHelp()
    .visibleCommands(command)
    .filter((each) => command.commands.includes(each));

/** Commander gives the text after the help only by printing it. */
function examplesOf(command) {
  let printed = "";
  command.configureOutput({ writeOut: (text) => (printed += text), getOutHasColors: () => false }).outputHelp();
  const [, examples] = printed.split("\nExamples:\n");
  return examples && `\`\`\`sh\n${examples.trimEnd().replace(/^ {2}/gm, "")}\n\`\`\``;
}

function inputTable(command) {
  const help = command.createHelp();
  const rows = [
    ...command.registeredArguments
      .filter(({ description }) => description)
      .map((argument) => [code(argument.name()), prose(help.argumentDescription(argument))]),
    ...command.options
      .filter(({ hidden }) => !hidden)
      .map((option) => [code(option.flags), prose(help.optionDescription(option))]),
  ];
  return table(["Takes", "Meaning"], rows);
}

function commandSection(command) {
  const usage = command.usage().replace("[options]", "").trim();
  return [
    `### ${nameOf(command)}`,
    `${usage && `${code(`${nameOf(command)} ${usage}`)}: `}${prose(command.description())}.`,
    inputTable(command),
    examplesOf(command),
    ...subcommandsOf(command).flatMap(commandSection),
  ];
}

export function commandsPage({ buildProgram }) {
  const program = buildProgram();
  const commands = subcommandsOf(program);
  const groups = [...new Set(commands.map((command) => command.helpGroup()))].map((heading) => ({
    title: heading.replace(/:$/, ""),
    members: commands.filter((command) => command.helpGroup() === heading),
  }));
  const link = (command) => `[${code(command.name())}](#postbook-${command.name()})`;
  return [
    "# Commands",
    table(
      ["For", "Commands"],
      groups.map(({ title, members }) => [title, members.map(link).join(", ")]),
    ),
    "`postbook --help` shows the daily commands first, and `postbook help all` describes them all. Every command takes `--help` and these options, and has the same [exit statuses](surfaces.md#cli).",
    inputTable(program),
    ...groups.flatMap(({ title, members }) => [`## ${title}`, ...members.flatMap(commandSection)]),
  ];
}
