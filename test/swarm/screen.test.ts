import { Unicode11Addon } from "@xterm/addon-unicode11";
import headless from "@xterm/headless";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Screen } from "../../src/swarm/screen.js";

const SIZE = { cols: 20, rows: 6 };
const PENS = ["0", "1", "2", "22", "4", "7", "31", "92", "44", "38;5;200", "48;2;1;2;3"].map((codes) => `${codes}m`);
const MOVES = ["H", "3;4H", "4;19H", "10G", "K", "2J", "2;5r", "r", "3g"];
const MODES = ["?25l", "?25h", "?2004h", "?1h", "?6h", "?6l", "4h", "4l"];
const PIECES = [
  ...["a", "word ", "a longer line of it", "é", "lqk", "\r\n", "\t", "\x1bH", "\x1b=", "\x1b]2;Title\x07"],
  ...[...PENS, ...MOVES, ...MODES].map((end) => `\x1b[${end}`),
];
// xterm.js has quirks where a character set meets a restored cursor, or an emoji a line that does not wrap.
const EXTRAS = [
  ["\x1b7", "\x1b8", "\x1b[?1049h", "\x1b[?1049l", "🚀"],
  ["\x1b(0", "\x1b(B", "\x1b)0", "\x0e", "\x0f", "\x1b[?7l", "\x1b[?7h"],
];

/** Of a blank cell, only the background and what is drawn across it can be seen. */
function looksOf(cell) {
  const text = cell.getChars().trim();
  const ofText = text ? [cell.getFgColor(), !!cell.isBold(), !!cell.isDim()] : [];
  return [text, cell.getBgColor(), !!cell.isUnderline(), !!cell.isInverse(), ...ofText].join();
}

async function shown(...outputs) {
  const terminal = new headless.Terminal({ ...SIZE, allowProposedApi: true });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  let title = "";
  terminal.onTitleChange((text) => {
    title = text;
  });
  await new Promise((resolve) => terminal.write(outputs.join(""), resolve));
  const { active } = terminal.buffer;
  const all = Array.from({ length: active.length }, (_, row) => active.getLine(row));
  return {
    lines: all.map((line) => line.translateToString().trimEnd()),
    cells: all.map((line) => Array.from({ length: SIZE.cols }, (_, column) => looksOf(line.getCell(column))).join("|")),
    type: active.type,
    cursor: [active.cursorX, active.cursorY],
    modes: terminal.modes,
    title,
  };
}

test.each(EXTRAS)(
  "a viewer who comes at any byte sees what one sees who was there all along (%#)",
  async (...extras) => {
    const outputs = fc
      .array(fc.constantFrom(...PIECES, ...extras), { minLength: 5, maxLength: 60, size: "max" })
      .map((parts) => [...parts.join("")]);
    await fc.assert(
      fc.asyncProperty(outputs, fc.nat(), async (output, at) => {
        const [before, after] = [output.slice(0, at % output.length), output.slice(at % output.length)];
        const screen = new Screen(SIZE);
        await new Promise((resolve) => screen.write(before.join(""), resolve));
        expect(await shown(screen.drawing(), ...after)).toEqual(await shown(...output));
      }),
      { seed: 22, numRuns: 500 },
    );
  },
);

test("what a narrower screen has cut off is not drawn", async () => {
  const screen = new Screen({ ...SIZE, cols: 40 });
  screen.write(`\x1b[?1049h${"a".repeat(30)}\r\nb`, () => {});
  await new Promise((resolve) => screen.resize(SIZE, resolve));
  expect((await shown(screen.drawing())).lines.slice(0, 3)).toEqual(["a".repeat(20), "b", ""]);
});
