import type { Door } from "../../bus/door.js";
import { LIMITS } from "../../limits.js";
import { lockForAppend } from "../../operations/accounts/serve-log.js";

/** The line of clients who have lost a race to append. Without it, the nearest one would always win. */
export class AppendQueue {
  private line: Promise<unknown> = Promise.resolve();
  private inLine = 0;
  private current: { id: string; end(): void } | undefined;

  constructor(private readonly door: Door) {}

  get isInUse(): boolean {
    return this.inLine > 0;
  }

  /** Resolves when this one has the lock, which ends by itself if it is kept too long. */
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
    const endAtBackend = await this.door.call(lockForAppend, undefined);
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((end) => {
      this.current = { id, end };
      timer = setTimeout(end, LIMITS.appendLockSeconds * 1000).unref();
      granted();
    });
    clearTimeout(timer);
    endAtBackend();
  }

  end(id: unknown = this.current?.id): void {
    if (id === this.current?.id) this.current?.end();
  }
}
