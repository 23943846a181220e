/** The command among these arguments, which global options may come before. */
export function commandWord(words: string[]): string {
  return (
    words.find((word, index) => !word.startsWith("-") && !/^--(as|at|retry-key|since)$/.test(words[index - 1] ?? "")) ??
    ""
  );
}
