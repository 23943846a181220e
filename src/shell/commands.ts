import { basename } from "node:path";
import { type Command, forEachChild, parse, type SyntaxNode, type WordPart } from "unbash";
import { LIMITS } from "../limits.js";
import { checkoutAbove, resolveTyped } from "../machine/paths.js";

/** Stands for a word whose value only running the script would show. No real word holds it. */
export const UNKNOWN = "\0";

/** One program that a script runs. */
export interface SimpleCommand {
  /** Undefined after a `cd` to an unknown place. */
  folder: string | undefined;
  program: string;
  args: string[];
  /** The files that its input or output is redirected to. */
  redirected: string[];
}

type Shell = Pick<SimpleCommand, "folder">;

const WRAPPERS = /^(env|command|builtin|exec|sudo|nohup|nice|time|timeout)$/;
/** What a wrapper takes before its program: flags, variables and a duration. */
const WRAPPER_WORD = /^(-|\w+=|\d[\d.]*[smhd]?$)/;
const SHELLS = /^(ba|da|z|k)?sh$/;
const ROOT_OF_CHECKOUT = /^"?\$\(git rev-parse --show-toplevel\)"?$/;
const MOST_NESTED_SHELLS = 4;

/** The programs that a script may run, in order. None if it cannot be understood. */
export function commandsIn(script: string, folder: string): SimpleCommand[] {
  return commandsOfScript(script, { folder }, 0);
}

function commandsOfScript(script: string, outer: Shell, depth: number): SimpleCommand[] {
  if (script.length > LIMITS.parsedCommandCharacters || depth > MOST_NESTED_SHELLS) return [];
  const found: SimpleCommand[] = [];
  const visit = (node: SyntaxNode, shell: Shell): void => {
    if (node.type === "Function") return;
    const isSubshell = /^(Subshell|CommandExpansion|ProcessSubstitution)$/.test(node.type);
    const isPipe = node.type === "Pipeline" && node.commands.length > 1;
    forEachChild(node, (child) => visit(child, isSubshell || isPipe ? { ...shell } : shell));
    if (node.type === "Command") found.push(...run(node, shell, depth));
  };
  const tree = parse(script);
  if (!tree.errors?.length) visit(tree, outer);
  return found;
}

function run({ name, args: typed, redirects }: Command, shell: Shell, depth: number): SimpleCommand[] {
  const [first = UNKNOWN, ...args] = unwrapped([...(name ? [name] : []), ...typed].map(literal));
  const program = basename(first);
  if (program === "eval") return args.includes(UNKNOWN) ? [] : commandsOfScript(args.join(" "), shell, depth + 1);
  if (SHELLS.test(program)) {
    const script = args.find((_, index) => /^-(?=[a-z]*c)[a-z]+$/.test(args[index - 1] ?? ""));
    if (script !== undefined) return commandsOfScript(script, { ...shell }, depth + 1);
  }
  if (/^(cd|pushd|popd)$/.test(program)) {
    const target = args.find((arg) => !/^-[-LP]$/.test(arg)) ?? (program === "cd" ? "~" : UNKNOWN);
    const isToRoot = shell.folder && ROOT_OF_CHECKOUT.test(typed[0]?.text ?? "");
    shell.folder = isToRoot ? checkoutAbove(shell.folder as string) : enter(shell.folder, target);
    return [];
  }
  const redirected = redirects.flatMap((each) => (each.type === "Redirect" && each.target ? literal(each.target) : []));
  return [{ folder: shell.folder, program, args, redirected }];
}

/** Where `cd` or `git -C` leads. */
export function enter(folder: string | undefined, target: string): string | undefined {
  if (target === UNKNOWN || target === "-") return undefined;
  return folder !== undefined || /^[/~]/.test(target) ? resolveTyped(folder ?? "/", target) : undefined;
}

function unwrapped(words: string[]): string[] {
  const start = WRAPPERS.test(basename(words[0] ?? ""))
    ? words.findIndex((word) => !WRAPPERS.test(basename(word)) && !WRAPPER_WORD.test(word))
    : 0;
  return start < 0 ? [] : words.slice(start);
}

function literal(word: Command["args"][number]): string {
  if (word.type === "Assignment") return word.text;
  return (word.parts ?? []).every(isLiteral) ? word.value : UNKNOWN;
}

function isLiteral(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isLiteral);
  return /^(Literal|SingleQuoted|AnsiCQuoted|Glob)$/.test(part.type);
}
