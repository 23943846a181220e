import type { Argument, Command, Option } from "commander";

/** Where a command line stands after some words. */
export interface Position {
  command: Command;
  /** The options that are valid here, the command's own first. */
  options: Option[];
  /** What a next word that is no flag would be the value of. */
  slot: Option | Argument | undefined;
  /** The next word cannot be a flag: it is an option's value, or it follows `--`. */
  isValueOnly: boolean;
}

function optionsOf(command: Command): Option[] {
  const help = command.createHelp();
  return [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
}

export function optionNamed(flag: string, options: Option[]): Option | undefined {
  return options.find(({ long, short }) => flag === long || flag === short);
}

export function positionAfter(program: Command, words: string[]): Position {
  let command = program;
  let argumentCount = 0;
  let awaiting: Option | undefined;
  let isPastFlags = false;
  for (const word of words) {
    const child = argumentCount === 0 && command.commands.find((each) => each.name() === word);
    if (awaiting) awaiting = undefined;
    else if (!isPastFlags && word === "--") isPastFlags = true;
    else if (!isPastFlags && /^-./.test(word)) {
      const option = optionNamed(word, optionsOf(command));
      awaiting = option?.required ? option : undefined;
    } else if (child) command = child;
    else argumentCount++;
  }
  const declared = command.registeredArguments;
  const argument = declared[argumentCount] ?? declared.find(({ variadic }) => variadic);
  const isLost = command.commands.length > 0 && argumentCount > 0;
  return {
    command,
    options: optionsOf(command),
    slot: awaiting ?? argument,
    isValueOnly: isPastFlags || isLost || awaiting !== undefined,
  };
}
