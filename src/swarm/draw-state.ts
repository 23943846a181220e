// Sequences that bring a terminal into the emulator's state, so that it takes the next output in the same way.
import type { Terminal as Emulator, IBufferLine } from "@xterm/headless";
import { CSI, drawCells, drawLines, type Pen, PLAIN, penSequence } from "./draw-lines.js";

type Charset = Record<string, string> | undefined;

interface BufferInternals {
  ybase: number;
  scrollTop: number;
  scrollBottom: number;
  tabs: Record<number, boolean | undefined>;
  savedX: number;
  savedY: number;
  savedCurAttrData: Pen;
}

/** xterm.js has no public way to read these. The property test of the screen fails if one of them changes. */
interface Internals {
  buffers: Record<"normal" | "alt" | "active", BufferInternals>;
  _inputHandler: { _curAttrData: Pen };
  _charsetService: { glevel: number; _charsets: Charset[] };
}

const TAB_COLUMNS = 8;
const MOUSE_MODES = { none: undefined, x10: 9, vt200: 1000, drag: 1002, any: 1003 };

function moveTo(column: number, row: number): string {
  return `${CSI}${row + 1};${column + 1}H`;
}

function tabStops({ tabs }: BufferInternals, cols: number): string {
  const columns = Array.from({ length: cols - 1 }, (_, index) => index + 1);
  if (columns.every((column) => !!tabs[column] === (column % TAB_COLUMNS === 0))) return "";
  return `${CSI}3g${columns.map((column) => (tabs[column] ? `${moveTo(column, 0)}\x1bH` : "")).join("")}`;
}

/** It ends where the cursor was saved, and with that pen, since entering the alternate screen saves them again. */
function bufferState(buffer: BufferInternals, { cols, rows }: Emulator): string {
  const { scrollTop, scrollBottom, savedX, savedY, ybase, savedCurAttrData } = buffer;
  const region = scrollTop > 0 || scrollBottom < rows - 1 ? `${CSI}${scrollTop + 1};${scrollBottom + 1}r` : "";
  const saved = `${moveTo(savedX, Math.max(0, savedY - ybase))}${penSequence(savedCurAttrData)}\x1b7`;
  return tabStops(buffer, cols) + region + saved;
}

function cursor({ buffer: { active }, cols, modes }: Emulator, { scrollTop }: BufferInternals): string {
  const [origin, row] = modes.originMode ? [`${CSI}?6h`, active.cursorY - scrollTop] : ["", active.cursorY];
  if (active.cursorX < cols) return origin + moveTo(active.cursorX, row);
  // No move leads past the last column, so the last character is written again.
  const line = active.getLine(active.baseY + active.cursorY) as IBufferLine;
  const column = cols - (line.getCell(cols - 2)?.getWidth() === 2 ? 2 : 1);
  return origin + moveTo(column, row) + drawCells(line, column, cols, active.getNullCell());
}

function modeSwitches({ modes }: Emulator): string {
  const mouse = MOUSE_MODES[modes.mouseTrackingMode];
  const switches = [
    modes.applicationCursorKeysMode && `${CSI}?1h`,
    modes.applicationKeypadMode && "\x1b=",
    modes.bracketedPasteMode && `${CSI}?2004h`,
    modes.insertMode && `${CSI}4h`,
    modes.reverseWraparoundMode && `${CSI}?45h`,
    modes.sendFocusMode && `${CSI}?1004h`,
    !modes.wraparoundMode && `${CSI}?7l`,
    mouse && `${CSI}?${mouse}h`,
  ];
  return switches.filter(Boolean).join("");
}

/** Of the other character sets, only that for drawing lines is still in use. */
function charsets({ glevel, _charsets: [first, second] }: Internals["_charsetService"]): string {
  const drawsLines = (charset: Charset): boolean => charset?.q === "─";
  return [drawsLines(first) && "\x1b(0", drawsLines(second) && "\x1b)0", glevel === 1 && "\x0e"]
    .filter(Boolean)
    .join("");
}

export function drawState(emulator: Emulator): string {
  const { buffers, _inputHandler, _charsetService } = (emulator as unknown as { _core: Internals })._core;
  const { buffer, cols } = emulator;
  const enterAlternate = `${CSI}?1049h${PLAIN}${CSI}r${CSI}2J${CSI}H`;
  return [
    drawLines(buffer.normal, cols),
    bufferState(buffers.normal, emulator),
    ...(buffer.active.type === "alternate"
      ? [enterAlternate, drawLines(buffer.alternate, cols), bufferState(buffers.alt, emulator)]
      : []),
    PLAIN,
    cursor(emulator, buffers.active),
    modeSwitches(emulator),
    charsets(_charsetService),
    penSequence(_inputHandler._curAttrData),
  ].join("");
}
