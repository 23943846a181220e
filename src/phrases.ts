const LISTED = 10;

/** The first few of a list, for a sentence. */
export function someOf<Item>(items: Item[], most: number = LISTED, label: (item: Item) => string = String): string {
  return items.slice(0, most).map(label).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}
