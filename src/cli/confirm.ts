import { createInterface } from "node:readline/promises";
import { isatty } from "node:tty";
import { PostbookError } from "../errors.js";

export function canAsk(): boolean {
  return isatty(0) && isatty(2);
}

/** Anything but a yes is a no. */
export async function ask(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const answer = await Promise.race([terminal.question(`${question} [y/N] `).catch(() => ""), closed]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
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
