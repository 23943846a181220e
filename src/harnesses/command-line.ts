// How a harness was started. Where the system splits arguments at spaces, a prompt's words must not pass for them.
import { type LocalProcess, processWords, SPLITS_WORDS } from "../machine/processes.js";

/** What follows one of these is a person's text. */
const OPENING_PROMPT = /^(-i|--interactive|--prompt-interactive|--prompt)(=|$)/;

function argumentsOf(process: LocalProcess | undefined): string[] {
  return process ? processWords(process.pid, "cmdline").slice(1) : [];
}

/** Whether it was given `-p` or `--prompt`, which mean one turn and no person. */
export function hasPromptFlag(process: LocalProcess | undefined): boolean {
  let isAfterOperand = false;
  for (const word of argumentsOf(process)) {
    if (/^(-p|--prompt)(=|$)/.test(word)) return true;
    const isOperand = !word.startsWith("-");
    // One word is a script or an option's value. A second begins a prompt.
    if (SPLITS_WORDS && (OPENING_PROMPT.test(word) || (isOperand && isAfterOperand))) return false;
    isAfterOperand = isOperand;
  }
  return false;
}

/** Its arguments from the first that is neither an option nor the value of one that is `valued`. */
export function fromSubcommand(process: LocalProcess | undefined, valued: RegExp): string[] {
  const words = argumentsOf(process);
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    if (valued.test(word)) index++;
    else if (word === "--" || OPENING_PROMPT.test(word)) return [];
    else if (!word.startsWith("-")) return words.slice(index);
  }
  return [];
}
