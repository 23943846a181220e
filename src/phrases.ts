const LISTED = 10;

/** The first few of a list, for a sentence. */
export function someOf<Item>(items: Item[], most: number = LISTED, label: (item: Item) => string = String): string {
  return items.slice(0, most).map(label).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** A text on one line. Of a long one it keeps the start and the end, where a question usually stands. */
export function excerpt(text: string, most: number): string {
  const line = text.replace(/[\p{Cc}\s]+/gu, " ").trim();
  const start = Math.floor(most / 3);
  return (line.length <= most ? line : `${line.slice(0, start)} … ${line.slice(start + 3 - most)}`).toWellFormed();
}
