import mitt from "mitt";
import type { Connection } from "./connection.js";
import type { LoggedEvent } from "./event.js";
import type { LogReader } from "./log.js";

const BATCH_EVENTS = 500;

export interface Subscriber {
  /** The position after which events are wanted. */
  after: number;
  onEvent(event: LoggedEvent): void;
  onError(error: unknown): void;
}

/** Follows the log for as long as anyone subscribes, and hands each subscriber every event once, in order. */
export class Feed {
  private readonly emitter = mitt<{ event: LoggedEvent; error: unknown }>();
  private position = 0;
  private isCatchingUp = false;
  private stopListening: (() => void) | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly log: LogReader,
    /** Calls back whenever the log may have grown, and returns the way to stop. */
    private readonly listen: (onChange: () => void) => () => void,
  ) {}

  /** Returns the way to unsubscribe. */
  subscribe({ after, onEvent, onError }: Subscriber): () => void {
    let seen = after;
    const deliver = (event: LoggedEvent): void => {
      // The feed goes back for a subscriber who starts earlier, and the others skip what they have had.
      if (event.seq <= seen) return;
      seen = event.seq;
      try {
        onEvent(event);
      } catch (error) {
        onError(error);
      }
    };
    this.emitter.on("event", deliver);
    this.emitter.on("error", onError);
    this.position = this.stopListening ? Math.min(this.position, after) : after;
    this.stopListening ??= this.listen(() => void this.catchUp());
    void this.catchUp();

    return () => {
      this.emitter.off("event", deliver);
      this.emitter.off("error", onError);
      if (!this.emitter.all.get("event")?.length) this.close();
    };
  }

  /** Resolves once the log has an event after this position, or earlier if the time is up or the signal aborts. */
  next(after: number, milliseconds?: number, signal?: AbortSignal): Promise<void> {
    let stop = (): void => {};
    return new Promise<void>((resolve, reject) => {
      const end = (): void => resolve();
      const unsubscribe = this.subscribe({ after, onEvent: end, onError: reject });
      const timer = milliseconds === undefined ? undefined : setTimeout(end, milliseconds);
      signal?.addEventListener("abort", end);
      if (signal?.aborted) end();
      stop = (): void => {
        unsubscribe();
        clearTimeout(timer);
        signal?.removeEventListener("abort", end);
      };
    }).finally(() => stop());
  }

  private async catchUp(): Promise<void> {
    if (this.isCatchingUp) return;
    this.isCatchingUp = true;
    try {
      while (this.stopListening) {
        let reached = this.position;
        const batch = await this.connection.read(() => this.log.after(reached, BATCH_EVENTS));
        if (batch.length === 0 && this.position === reached) break;
        for (const event of batch) {
          // A new subscriber has moved the position back.
          if (this.position !== reached) break;
          reached = event.seq;
          this.position = event.seq;
          this.emitter.emit("event", event);
        }
      }
    } catch (error) {
      this.fail(error);
    } finally {
      this.isCatchingUp = false;
    }
  }

  /** Tells the subscribers that they may be missing events. */
  fail(error: unknown): void {
    this.emitter.emit("error", error);
  }

  close(): void {
    this.stopListening?.();
    this.stopListening = undefined;
    this.emitter.all.clear();
  }
}
