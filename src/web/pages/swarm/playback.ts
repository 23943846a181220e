import type { Cast } from "./cast.js";
import type { Screen } from "./screen.js";

/** Makes a screen show a recording as it was at any moment. */
export class Playback {
  #drawnFrames = 0;
  #wantedFrames = 0;
  #isDrawing = false;

  constructor(
    private readonly screen: Screen,
    private readonly cast: Cast,
  ) {
    screen.terminal.options.disableStdin = true;
    screen.resize(cast.size);
  }

  show(seconds: number): void {
    this.#wantedFrames = this.cast.frames.findLastIndex(([at]) => at <= seconds) + 1;
    if (!this.#isDrawing) void this.#draw();
  }

  /** One pass at a time, so that dragging does not queue the whole recording again and again. */
  async #draw(): Promise<void> {
    const { screen, cast } = this;
    this.#isDrawing = true;
    while (this.#drawnFrames !== this.#wantedFrames) {
      // A terminal cannot run backwards.
      if (this.#wantedFrames < this.#drawnFrames) {
        screen.terminal.reset();
        screen.resize(cast.size);
        this.#drawnFrames = 0;
      }
      let output = "";
      for (const [, kind, data] of cast.frames.slice(this.#drawnFrames, this.#wantedFrames)) {
        if (kind === "o") output += data;
        const [, cols, rows] = (kind === "r" && /^(\d+)x(\d+)$/.exec(data)) || [];
        if (!cols) continue;
        void screen.write(output);
        screen.resize({ cols: Number(cols), rows: Number(rows) });
        output = "";
      }
      this.#drawnFrames = this.#wantedFrames;
      await screen.write(output);
    }
    this.#isDrawing = false;
  }
}
