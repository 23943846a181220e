export const DIRECTOR = "director";

const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
] as const;

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function relativeTime(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  if (!unit) return seconds > -5 ? "just now" : "in under a minute";
  const span = `${Math.floor(Math.abs(seconds) / unit[1])} ${unit[0]}`;
  return seconds > 0 ? `${span} ago` : `in ${span}`;
}

export function fullTime(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

/** The names in a field that takes several, with commas. */
export function namesIn(typed: string): string[] {
  return typed.split(",").flatMap((name) => name.trim() || []);
}

/** Groups in the order of their names. */
export function grouped<Item>(items: Item[], nameOf: (item: Item) => string): [string, Item[]][] {
  return [...Map.groupBy(items, nameOf)].sort(([left], [right]) => left.localeCompare(right));
}
