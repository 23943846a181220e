import { closeSync, constants, type FSWatcher, openSync, watch, writeSync } from "node:fs";

/** A missed ring delays a listener by at most this long. */
const POLL_MILLISECONDS = 1000;

/** A file that writers touch after a commit. It is only a hint: position in the log is the truth. */
export class Doorbell {
  private descriptor: number | undefined;

  constructor(private readonly path: string) {}

  private open(): number {
    this.descriptor ??= openSync(this.path, constants.O_WRONLY | constants.O_CREAT, 0o600);
    return this.descriptor;
  }

  ring(): void {
    try {
      writeSync(this.open(), "!", 0);
    } catch {
      // The write is already committed, and every listener also polls.
    }
  }

  /** Calls `listener` at each ring, and now and then without one. Returns the way to stop. */
  listen(listener: () => void, pollMilliseconds = POLL_MILLISECONDS): () => void {
    const poll = setInterval(listener, pollMilliseconds);
    let watcher: FSWatcher | undefined;
    try {
      this.open();
      watcher = watch(this.path, listener).on("error", () => watcher?.close());
    } catch {
      // The system may be out of watches; the poll alone still finds every change.
    }
    return () => {
      clearInterval(poll);
      watcher?.close();
    };
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}
