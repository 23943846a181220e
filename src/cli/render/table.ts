import stringWidth from "fast-string-width";
import { dim } from "./style.js";
import { COLUMNS, indent, oneLine } from "./words.js";

const GAP = "  ";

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
  const room = COLUMNS - reserved;
  if (widthOf(line) <= room) return fill ? line + " ".repeat(room - widthOf(line)) : line;
  let used = 0;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour is kept whole, also past the cut.
  const pieces = (line.match(/\x1b\[\d+m|./gsu) ?? []).filter((piece) => {
    used += widthOf(piece);
    return used < room || piece.startsWith("\x1b");
  });
  return clipped(`${pieces.join("")}…`, reserved, fill);
}

export function table(headings: string[], rows: string[][]): string[] {
  return aligned([headings.map(dim), ...rows]);
}

/** Labelled values, leaving out the empty ones. A value may have several lines. */
export function details(entries: Record<string, string | false | null | undefined>): string {
  const present = Object.entries(entries).filter((entry): entry is [string, string] => Boolean(entry[1]));
  const width = Math.max(...present.map(([label]) => label.length)) + GAP.length;
  return present.map(([label, value]) => `  ${dim(label.padEnd(width))}${indent(value, width + 2).trim()}`).join("\n");
}
