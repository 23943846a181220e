import stringWidth from "fast-string-width";
import { columns, dim, screenColumns } from "./style.js";
import { indent, joined, oneLine } from "./words.js";

const GAP = "  ";
const FEWEST_CLIPPED = 16;
const CONTINUED = "    ";

/** Measuring by Unicode's tables costs milliseconds at first use, and most cells do not need it. */
function widthOf(text: string): number {
  return /^[ -~→]*$/.test(text) ? text.length : stringWidth(text);
}

/** Each row as a line, with the columns lined up as a terminal shows them. */
export function aligned(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(oneLine).map((text) => ({ text, width: widthOf(text) })));
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.width ?? 0)));
  return cells.map((row) =>
    row
      .map(({ text, width }, column) => text + " ".repeat((widths[column] ?? width) - width))
      .join(GAP)
      .trimEnd(),
  );
}

/** Cuts a line so that it leaves `reserved` columns of a narrow terminal free. Its colours take no room. */
export function clipped(line: string, reserved = 0, fill?: "pad"): string {
  const room = Math.max(FEWEST_CLIPPED, columns() - reserved);
  if (widthOf(line) <= room) return fill ? line + " ".repeat(room - widthOf(line)) : line;
  let used = 0;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour is kept whole, also past the cut.
  const pieces = (line.match(/\x1b\[\d+m|./gsu) ?? []).filter((piece) => {
    used += widthOf(piece);
    return used < room || piece.startsWith("\x1b");
  });
  return clipped(`${pieces.join("")}…`, reserved, fill);
}

/** The headings and each row. Columns that the screen has no room for follow their row, each with its heading. */
export function table(headings: string[], rows: string[][]): string[] {
  const upTo = (count: number): string[] => aligned([headings.map(dim), ...rows].map((row) => row.slice(0, count)));
  const room = screenColumns();
  let [kept, lines] = [headings.length, upTo(headings.length)];
  while (kept > 1 && room < Number.POSITIVE_INFINITY && lines.some((line) => widthOf(line) > room))
    lines = upTo(--kept);
  return lines.map((line, index) => {
    const rest = (rows[index - 1] ?? []).flatMap((cell, column) =>
      column < kept || /^-?$/.test(cell) ? [] : joined(" ", dim(headings[column]?.toLowerCase() ?? ""), oneLine(cell)),
    );
    return [line, ...packed(rest, room - CONTINUED.length).map((each) => CONTINUED + each)].join("\n");
  });
}

/** As many to a line as fit. One that is too long by itself is broken between its words. */
function packed(cells: string[], room: number): string[] {
  const lines: string[] = [];
  for (const cell of cells) {
    const parts = widthOf(cell) > room ? cell.split(" ") : [cell];
    for (const [index, part] of parts.entries()) {
      const longer = lines.at(-1) + (index === 0 ? GAP : " ") + part;
      if (lines.length > 0 && widthOf(longer) <= room) lines[lines.length - 1] = longer;
      else lines.push(part);
    }
  }
  return lines;
}

/** Labelled values, leaving out the empty ones. A value may have several lines. */
export function details(entries: Record<string, string | false | null | undefined>): string {
  const present = Object.entries(entries).filter((entry): entry is [string, string] => Boolean(entry[1]));
  const width = Math.max(...present.map(([label]) => label.length)) + GAP.length;
  return present.map(([label, value]) => `  ${dim(label.padEnd(width))}${indent(value, width + 2).trim()}`).join("\n");
}
