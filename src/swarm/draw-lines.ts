// xterm.js's own serializer is not used: it loses bold beside dim text, and paints one buffer in the other's colours.
import type { IBuffer, IBufferCell, IBufferLine } from "@xterm/headless";

export const CSI = "\x1b[";
export const PLAIN = `${CSI}0m`;

/** The colours and style of a cell, or of the text that comes next. */
export type Pen = Omit<IBufferCell, "getChars" | "getCode" | "getWidth">;

/** xterm.js packs a cell's whole pen into these two numbers, which are far quicker to compare. */
type PackedCell = IBufferCell & { fg: number; bg: number };

const STYLES = [
  ["isBold", 1],
  ["isDim", 2],
  ["isItalic", 3],
  ["isUnderline", 4],
  ["isBlink", 5],
  ["isInverse", 7],
  ["isInvisible", 8],
  ["isStrikethrough", 9],
  ["isOverline", 53],
] as const;

/** `base` is 30 for the text's colour, and 40 for the background's. */
function colourCodes(base: number, colour: number, isRgb: boolean): string {
  if (isRgb) return `;${base + 8};2;${colour >> 16};${(colour >> 8) & 255};${colour & 255}`;
  if (colour < 0) return "";
  return colour < 16 ? `;${base + (colour & 7) + (colour & 8 ? 60 : 0)}` : `;${base + 8};5;${colour}`;
}

/** It sets this pen, whichever was set before. */
export function penSequence(pen: Pen): string {
  if (pen.isAttributeDefault()) return PLAIN;
  let codes = colourCodes(30, pen.getFgColor(), pen.isFgRGB()) + colourCodes(40, pen.getBgColor(), pen.isBgRGB());
  for (const [test, code] of STYLES) if (pen[test]()) codes += `;${code}`;
  return `${CSI}0${codes}m`;
}

/** Draws the cells from one column up to another, and ends with the plain pen. */
export function drawCells(line: IBufferLine, from: number, to: number, scratch: IBufferCell): string {
  let [text, pen, fg, bg] = ["", PLAIN, 0, 0];
  for (let column = from; column < to; column++) {
    const cell = line.getCell(column, scratch) as PackedCell;
    if (cell.fg !== fg || cell.bg !== bg) {
      [pen, fg, bg] = [penSequence(cell), cell.fg, cell.bg];
      text += pen;
    }
    // A narrower screen may have cut a wide character in two.
    text += (column + cell.getWidth() <= to && cell.getChars()) || " ";
    if (cell.getWidth() === 2) column++;
  }
  return pen === PLAIN ? text : text + PLAIN;
}

function usedColumns(line: IBufferLine, cols: number, scratch: IBufferCell): number {
  const isUnused = (cell: IBufferCell): boolean =>
    cell.getCode() === 0 && cell.getWidth() === 1 && !!cell.isAttributeDefault();
  let used = cols;
  while (used > 0 && isUnused(line.getCell(used - 1, scratch) as IBufferCell)) used--;
  return used;
}

/** Every line of a buffer, from the top left corner of an empty terminal. A line that had wrapped wraps again. */
export function drawLines(buffer: IBuffer, cols: number): string {
  const scratch = buffer.getNullCell();
  let text = "";
  for (let row = 0; row < buffer.length; row++) {
    const line = buffer.getLine(row) as IBufferLine;
    const isLast = row === buffer.length - 1;
    const wraps = !isLast && buffer.getLine(row + 1)?.isWrapped;
    // A terminal wraps only once the next character comes, and fills the new line with that one's background.
    if (line.isWrapped && row > 0) text += " \r";
    text += drawCells(line, 0, wraps ? cols : usedColumns(line, cols, scratch), scratch);
    if (!wraps && !isLast) text += "\r\n";
  }
  return text;
}
