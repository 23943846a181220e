import { once } from "node:events";
import type { Request, Response } from "express";
import type { Door } from "../../bus/door.js";
import { sleep } from "../../machine/clock.js";
import type { Actor } from "../../operations/context.js";
import type { EventView } from "../../operations/log/event-view.js";
import { log } from "../../operations/log/log.js";
import { principalIn } from "./admission.js";
import { authenticate } from "./credentials.js";
import { whileConnected } from "./route.js";

const PAGE_EVENTS = 100;
const KEEP_ALIVE_MILLISECONDS = 15_000;
/** Streams look at the log together and at this pace, so that a crowd of them costs little more than one. */
const BEAT_MILLISECONDS = 25;
const MOST_CONTENT_CHARACTERS = 16_000;

interface Frames {
  text: string;
  position: number;
  more: boolean;
}

function frameOf(event: EventView): string {
  const isLong = JSON.stringify(event.content ?? "").length > MOST_CONTENT_CHARACTERS;
  return `id: ${event.seq}\nevent: change\ndata: ${JSON.stringify(isLong ? { ...event, content: undefined, content_omitted: true } : event)}\n\n`;
}

/** Server-sent events. A stream is only a position in the log, so a slow reader falls behind and holds one page at most. */
export class EventStreams {
  private readonly waiting = new Set<() => void>();
  private readonly pages = new Map<string, Promise<Frames>>();
  private readonly unsubscribe: () => void;
  private head: number;
  private isBeatDue = false;

  constructor(private readonly door: Door) {
    this.head = door.changes.position();
    const onEvent = ({ seq }: { seq: number }): void => {
      this.head = seq;
      void this.beat();
    };
    // Each stream then meets the same fault when it looks.
    this.unsubscribe = door.changes.subscribe({ after: this.head, onEvent, onError: () => void this.beat() });
  }

  private async beat(): Promise<void> {
    if (this.isBeatDue) return;
    this.isBeatDue = true;
    await sleep(BEAT_MILLISECONDS);
    this.isBeatDue = false;
    for (const wake of this.waiting) wake();
  }

  private nextBeat(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.waiting.delete(wake);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      const timer = setTimeout(wake, KEEP_ALIVE_MILLISECONDS);
      this.waiting.add(wake);
      signal.addEventListener("abort", wake);
    });
  }

  /** Streams of one caller that stand at one position share the work. */
  private framesAfter(after: unknown, actor: Actor): Promise<Frames> {
    const key = `${actor.id} ${after}`;
    const frames =
      this.pages.get(key) ??
      this.door
        .call(log, { after, limit: PAGE_EVENTS }, { surface: "http", proven: actor }, { isLookOnly: true })
        .then(({ events, position, more }) => ({ text: events.map(frameOf).join(""), position, more }));
    if (!this.pages.has(key)) setImmediate(() => this.pages.delete(key));
    this.pages.set(key, frames);
    return frames;
  }

  async serve(request: Request, response: Response): Promise<void> {
    const signal = whileConnected(response);
    const start = request.get("Last-Event-ID") || request.query.after || Number.MAX_SAFE_INTEGER;
    let frames = await this.framesAfter(start, principalIn(response).actor);
    response.type("text/event-stream").set("X-Accel-Buffering", "no");
    while (!signal.aborted) {
      // An id alone moves the reader past what it may not see, and keeps the connection alive.
      if (!response.write(frames.text || `id: ${frames.position}\n\n`)) await once(response, "drain", { signal });
      if (frames.more) await new Promise(setImmediate);
      else if (this.isBeatDue || frames.position >= this.head) await this.nextBeat(signal);
      // A revoked token must not keep its stream.
      frames = await this.framesAfter(frames.position, (await authenticate(request, this.door)).actor);
    }
  }

  close(): void {
    this.unsubscribe();
  }
}
