import type { IPty } from "@lydell/node-pty";
import mitt from "mitt";
import { monotonicNow } from "../machine/clock.js";
import type { Recording } from "./recordings.js";
import { withoutAnswers } from "./reports.js";
import { Screen, type Size } from "./screen.js";

export const START_SIZE = { cols: 120, rows: 32 };

/** A program that prints more than this is made to wait, so that it cannot take the server from the others. */
const WINDOW = { characters: 200_000, milliseconds: 100 };
const GATHER_MILLISECONDS = 8;

/** One pseudo-terminal, with its screen for whoever attaches. Its events follow that screen. */
export class Terminal {
  readonly events = mitt<{ input: string; output: string; size: Size; exit: undefined }>();
  /** A signal counts as 128 and its number, as in a shell. */
  readonly exited: Promise<number>;
  readonly screen = new Screen(START_SIZE);
  /** A program expects one answer to each query. Each viewer's terminal gives one, so only that of the first counts. */
  readonly viewers = new Set<object>();
  private size = START_SIZE;
  private hasExited = false;
  private gathered = "";
  private window = { start: 0, characters: 0 };

  /** An engine without a terminal shows its event stream too, and takes no keys. */
  constructor(
    private readonly pty: IPty,
    private readonly recording: Recording,
    private readonly takesInput: boolean,
  ) {
    pty.onData((text) => {
      this.throttle(text.length);
      this.show(text);
    });
    this.exited = new Promise((resolve) => {
      pty.onExit(({ exitCode, signal }) => {
        this.hasExited = true;
        this.flush();
        recording.close();
        this.screen.write("", () => this.events.emit("exit"));
        resolve(signal ? 128 + signal : exitCode);
      });
    });
  }

  private throttle(characters: number): void {
    const now = monotonicNow();
    if (now - this.window.start > WINDOW.milliseconds) this.window = { start: now, characters: 0 };
    this.window.characters += characters;
    if (this.window.characters < WINDOW.characters) return;
    this.pty.pause();
    setTimeout(() => this.pty.resume(), this.window.start + WINDOW.milliseconds - now + 1);
  }

  show(text: string): void {
    if (this.gathered === "") setTimeout(() => this.flush(), GATHER_MILLISECONDS);
    this.gathered += text;
  }

  private flush(): void {
    const text = this.gathered;
    if (text === "") return;
    this.gathered = "";
    this.recording.add("o", text);
    this.screen.write(text, () => this.events.emit("output", text));
  }

  type(text: string): void {
    if (!this.takesInput || this.hasExited) return;
    this.events.emit("input", text);
    this.pty.write(text);
  }

  typeFrom(viewer: object, text: string): void {
    const [first] = this.viewers;
    this.type(viewer === first ? text : withoutAnswers(text));
  }

  resize(cols: number, rows: number): void {
    if (this.hasExited || (cols === this.size.cols && rows === this.size.rows)) return;
    const size = { cols, rows };
    this.size = size;
    this.flush();
    this.pty.resize(cols, rows);
    this.recording.add("r", `${cols}x${rows}`);
    this.screen.resize(size, () => this.events.emit("size", size));
  }
}
