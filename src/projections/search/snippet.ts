const CONTEXT_BEFORE = 50;
const LENGTH = 160;
/** The index matches by stem, so a word that is not in the text may still share its first letters. */
const STEM_LETTERS = 4;

/** Lower case without accents, one character for one, so that positions still fit the original. */
function fold(text: string): string {
  return text.replace(/[\u00c0-\u1fff]/g, (letter) => letter.normalize("NFD").charAt(0)).toLowerCase();
}

/** One line of the text around its first match. The index holds no text, so FTS5 cannot make it. */
export function snippetOf(text: string, phrases: string[]): string {
  const line = text.replace(/\s+/g, " ").trim();
  const folded = fold(line);
  const needles = phrases.map(fold);
  const position = [...needles, ...needles.map((needle) => needle.slice(0, STEM_LETTERS))]
    .map((needle) => folded.indexOf(needle))
    .find((found) => found >= 0);
  const start = Math.max(0, Math.min((position ?? 0) - CONTEXT_BEFORE, line.length - LENGTH));
  const end = start + LENGTH;
  return `${start > 0 ? "…" : ""}${line.slice(start, end).toWellFormed()}${end < line.length ? "…" : ""}`;
}
