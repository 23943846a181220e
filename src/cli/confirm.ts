import { createInterface, type Interface } from "node:readline/promises";
import { isatty } from "node:tty";
import { PostbookError } from "../errors.js";

export function canAsk(): boolean {
  return isatty(0) && isatty(2);
}

/** The line that is typed, after which the terminal is closed. It is empty after Ctrl-C or Ctrl-D. */
export async function typedLine(terminal: Interface, prompt: string): Promise<string> {
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const line = await Promise.race([terminal.question(prompt).catch(() => ""), closed]);
  terminal.close();
  return line.trim();
}

/** Anything but a yes is a no. */
export async function ask(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return /^y(es)?$/i.test(await typedLine(terminal, `${question} [y/N] `));
}

/** Throws unless the user agrees, now or beforehand with `--yes`. */
export async function confirm(question: string, isAgreed: boolean | undefined): Promise<void> {
  if (isAgreed || (canAsk() && (await ask(question)))) return;
  throw new PostbookError(
    "cancelled",
    "Nothing was changed.",
    canAsk() ? "Run it again when you are ready." : "There is no terminal to ask at; agree with --yes.",
  );
}
