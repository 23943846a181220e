// What a viewer's terminal sends by itself, and no person has typed.

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are escape sequences.
const ANSWERS = /\x1b(\[[?>]?[\d;$]*[Rcnty]|\[\?\d*u|[\]P][^\x07\x1b\r\n]*(\x07|\x1b\\))/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are escape sequences.
const FOCUS_AND_MOUSE = /\x1b\[([IO]|<[\d;]+[Mm])/g;

/** Without the answers to a program's queries. */
export function withoutAnswers(input: string): string {
  return input.replace(ANSWERS, "");
}

export function keysIn(input: string): string {
  return withoutAnswers(input).replace(FOCUS_AND_MOUSE, "");
}
