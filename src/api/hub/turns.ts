import type { Store } from "../../bus/store.js";
import { LIMITS } from "../../limits.js";

/** The line of clients who have lost a race to append. Without it, the nearest one would always win. */
export class Turns {
  private line: Promise<unknown> = Promise.resolve();
  private inLine = 0;
  private current: { id: string; end(): void } | undefined;

  constructor(private readonly store: Store) {}

  get areTaken(): boolean {
    return this.inLine > 0;
  }

  /** Resolves when it is this one's turn, which ends by itself if it is kept too long. */
  take(id: string, signal: AbortSignal): Promise<void> {
    this.inLine++;
    return new Promise((granted, refused) => {
      this.line = this.line
        .then(() => (signal.aborted ? granted() : this.hold(id, granted)))
        .catch(refused)
        .finally(() => this.inLine--);
    });
  }

  private async hold(id: string, granted: () => void): Promise<void> {
    const endAtBackend = await this.store.takeTurn();
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((end) => {
      this.current = { id, end };
      timer = setTimeout(end, LIMITS.turnSeconds * 1000).unref();
      granted();
    });
    clearTimeout(timer);
    endAtBackend();
  }

  end(id: unknown = this.current?.id): void {
    if (id === this.current?.id) this.current?.end();
  }
}
