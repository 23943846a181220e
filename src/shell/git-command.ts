import { parseArgs } from "node:util";
import { enter, type SimpleCommand, UNKNOWN } from "./commands.js";

/** A run of git, past its own options. */
export interface GitCommand {
  folder: string;
  verb: string;
  args: string[];
}

export interface GitArguments {
  has(...names: string[]): boolean;
  valuesOf(...names: string[]): string[];
  /** The words that are no options, before `--` and after it. */
  operands: string[];
  paths: string[];
}

/** Undefined for another program, and where it cannot be told which checkout git works on. */
export function gitCommandOf({ folder: start, program, args }: SimpleCommand): GitCommand | undefined {
  let folder = start;
  for (let index = 0; program === "git" && index < args.length; index++) {
    const word = args[index] as string;
    if (/^--(git-dir|work-tree|bare)/.test(word)) return undefined;
    if (word === "-C") folder = enter(folder, args[++index] ?? UNKNOWN);
    else if (word === "-c") index++;
    else if (!word.startsWith("-")) return folder ? { folder, verb: word, args: args.slice(index + 1) } : undefined;
  }
  return undefined;
}

/** `valued` names the options that take a value, without their dashes. */
export function argumentsOf(args: string[], valued: string[]): GitArguments {
  const options = Object.fromEntries(valued.map((name) => [name, { type: "string" } as const]));
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const end = tokens.find(({ kind }) => kind === "option-terminator")?.index ?? args.length;
  const given = tokens.filter((token) => token.kind === "option");
  const words = tokens.filter((token) => token.kind === "positional");
  return {
    has: (...names) => given.some(({ name }) => names.includes(name)),
    valuesOf: (...names) => given.flatMap(({ name, value }) => (names.includes(name) && value) || []),
    operands: words.filter(({ index }) => index < end).map(({ value }) => value),
    paths: words.filter(({ index }) => index > end).map(({ value }) => value),
  };
}
