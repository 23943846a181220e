import { Unicode11Addon } from "@xterm/addon-unicode11";
// The package's own entry for bundlers names a file that it does not have.
import type { Terminal as Emulator } from "@xterm/headless";
import headless from "@xterm/headless/lib-headless/xterm-headless.js";
import { LIMITS } from "../limits.js";
import { CSI } from "./draw-lines.js";
import { drawState } from "./draw-state.js";

export interface Size {
  cols: number;
  rows: number;
}

/** The modes that the emulator does not tell: the cursor's showing, the mouse's encodings, and reports of the theme. */
const PRIVATE_MODES = [25, 1005, 1006, 1007, 1015, 1016, 2031];
const MOST_KEYBOARD_MODES = 16;
const LONGEST_SEQUENCE = 65_536;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it is an escape sequence that has not ended.
const UNFINISHED = /^\x1b(\[[0-?]*[ -/]*|[\]P_^X][^\x07]*|[ -/]*)$/;

/** What a terminal shows, kept so that it can be drawn again for a viewer who comes late. */
export class Screen {
  private readonly emulator: Emulator;
  /** By what each sets, the sequences that would set it again. */
  private readonly settings = new Map<string, string>();
  private keyboardModes: string[] = [];
  private unfinished = "";

  constructor(size: Size) {
    this.emulator = new headless.Terminal({ ...size, scrollback: LIMITS.scrollbackLines, allowProposedApi: true });
    // An emoji then takes two cells, as programs and real terminals count it.
    this.emulator.loadAddon(new Unicode11Addon() as never);
    this.emulator.unicode.activeVersion = "11";
    this.watchSettings();
  }

  private watchSettings(): void {
    const { settings, emulator } = this;
    const on = (
      id: { prefix?: string; intermediates?: string; final: string },
      note: (numbers: number[]) => unknown,
    ): void =>
      void emulator.parser.registerCsiHandler(id, (numbers) => {
        note(numbers.flat());
        return false;
      });
    for (const final of ["h", "l"])
      on({ prefix: "?", final }, (modes) => {
        for (const mode of modes)
          if (PRIVATE_MODES.includes(mode)) settings.set(`mode ${mode}`, `${CSI}?${mode}${final}`);
      });
    on({ intermediates: " ", final: "q" }, ([style]) => settings.set("cursor", `${CSI}${style} q`));
    on({ prefix: ">", final: "m" }, (numbers) => settings.set("keys", `${CSI}>${numbers.join(";")}m`));
    on({ prefix: ">", final: "u" }, ([flags]) => {
      this.keyboardModes = [...this.keyboardModes, `${CSI}>${flags}u`].slice(-MOST_KEYBOARD_MODES);
    });
    on({ prefix: "<", final: "u" }, ([count]) => this.keyboardModes.splice(-(count || 1)));
    emulator.onTitleChange((title) => settings.set("title", `\x1b]2;${title.slice(0, LONGEST_SEQUENCE)}\x07`));
    emulator.parser.registerEscHandler({ final: "c" }, () => {
      settings.clear();
      return false;
    });
  }

  /** `onShown` runs as soon as the screen holds this text, and before it holds any later one. */
  write(text: string, onShown: () => void): void {
    this.emulator.write(text, () => {
      const joined = this.unfinished + text;
      const last = joined.slice(Math.max(0, joined.lastIndexOf("\x1b")));
      this.unfinished = last.length < LONGEST_SEQUENCE && UNFINISHED.test(last) ? last : "";
      onShown();
    });
  }

  /** It takes effect after the text that came before it. */
  resize({ cols, rows }: Size, onShown: () => void): void {
    this.write("", () => {
      this.emulator.resize(cols, rows);
      onShown();
    });
  }

  get size(): Size {
    return { cols: this.emulator.cols, rows: this.emulator.rows };
  }

  /** Output that makes an empty terminal of this size show the same, and take the next output in the same way. */
  drawing(): string {
    return [drawState(this.emulator), ...this.settings.values(), ...this.keyboardModes, this.unfinished].join("");
  }
}
