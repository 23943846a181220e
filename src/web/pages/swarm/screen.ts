import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal } from "@xterm/xterm";
import { LIMITS } from "../../../limits.js";

const FONT_PIXELS = { usual: 13, least: 7 };

export interface Size {
  cols: number;
  rows: number;
}

/** xterm.js in an element. This file is a chunk of its own, so import only its types and let `useScreen` load it. */
export class Screen {
  readonly terminal: Terminal;
  readonly #fit = new FitAddon();
  readonly #observer = new ResizeObserver(() => this.onRoomChange());
  onRoomChange = (): void => this.#shrink();

  constructor(element: HTMLElement) {
    const { fontFamily, backgroundColor, color } = getComputedStyle(element);
    this.terminal = new Terminal({
      fontFamily,
      fontSize: FONT_PIXELS.usual,
      scrollback: LIMITS.scrollbackLines,
      allowProposedApi: true,
      theme: { background: backgroundColor, foreground: color, cursor: color },
    });
    this.terminal.loadAddon(this.#fit);
    // The server's screen counts an emoji's cells in the same way.
    this.terminal.loadAddon(new Unicode11Addon());
    this.terminal.unicode.activeVersion = "11";
    // Tab and Esc belong to the program, so the keyboard needs another way out.
    this.terminal.attachCustomKeyEventHandler(
      ({ key, shiftKey }) => !this.terminal.options.disableStdin && !(shiftKey && key === "Escape"),
    );
    this.terminal.open(element);
    this.#observer.observe(element);
  }

  /** Resolves once it has been drawn. */
  write(output: string | Uint8Array): Promise<void> {
    return new Promise((resolve) => this.terminal.write(output, resolve));
  }

  /** Takes a size that was chosen elsewhere, after the output that came before it. */
  resize({ cols, rows }: Size): void {
    this.terminal.write("", () => {
      this.terminal.resize(cols, rows);
      this.#shrink();
    });
  }

  /** The size that fills the element, or none while it is hidden. */
  room(): Size | undefined {
    this.terminal.options.fontSize = FONT_PIXELS.usual;
    return this.#proposal();
  }

  #proposal(): Size | undefined {
    return this.terminal.element?.offsetParent ? this.#fit.proposeDimensions() : undefined;
  }

  /** Makes the letters smaller until every cell is in view. */
  #shrink(): void {
    const { options, cols, rows } = this.terminal;
    let room = this.room();
    for (let pixels = FONT_PIXELS.usual - 1; pixels >= FONT_PIXELS.least; pixels--) {
      if (!room || (room.cols >= cols && room.rows >= rows)) return;
      options.fontSize = pixels;
      room = this.#proposal();
    }
  }

  dispose(): void {
    this.#observer.disconnect();
    this.terminal.dispose();
  }
}
