import type { LoggedEvent, StoredEvent } from "../../events/event.js";
import { isErased, type LogReader } from "../../events/log.js";
import { monotonicNow } from "../../machine/clock.js";
import * as passedOver from "../passed-over.js";
import { project } from "./project.js";
import type { Projection } from "./projection.js";
import { screen } from "./screen.js";
import type { Tables } from "./tables.js";

const CHUNK_EVENTS = 32;
/** A step ends at either of these. Indexing its text comes on top, and takes about as long again. */
const STEP_MILLISECONDS = 25;
const STEP_BYTES = 192 * 1024;

/** The events that were taken in, and the size of all that was read for them. */
interface Chunk {
  events: LoggedEvent[];
  bytes: number;
}

/** Text that the tables have taken in has since been erased, so they can no longer take it out. Start again. */
export class Overtaken extends Error {}

/** Fills a second set of tables from the log, a short step at a time. */
export class CatchUp {
  position = 0;
  private startedAt: number | undefined;
  /** Whether an event is malformed is settled only when every projection has tried it. */
  private readonly isScreening: boolean;
  private readonly log: LogReader;

  constructor(
    private readonly projections: readonly Projection[],
    private readonly tables: Tables,
    private readonly liveLog: LogReader,
  ) {
    this.isScreening = projections.includes(passedOver.projection);
    this.log = this.isScreening ? liveLog.withFaults(passedOver.faultsIn(tables)) : liveLog;
  }

  /** True once the tables have reached the head of the log, as the caller's transaction sees it. */
  step(): boolean {
    const deadline = monotonicNow() + STEP_MILLISECONDS;
    this.startedAt ??= this.log.head().seq;
    const { startedAt, projections, tables, log } = this;
    const oneByOne = projections.filter(({ inBulk }) => !inBulk);
    const events: LoggedEvent[] = [];
    let [isAtHead, bytes] = [false, 0];
    do {
      const stored = log.storedAfter(this.position, CHUNK_EVENTS);
      if (stored.some(({ type, seq }) => type === "content.redacted" && seq > startedAt)) throw new Overtaken();
      const taken = this.isScreening ? this.screen(stored, oneByOne) : this.project(stored, oneByOne);
      events.push(...taken.events);
      bytes += taken.bytes;
      this.position = stored.at(-1)?.seq ?? this.position;
      isAtHead = stored.length < CHUNK_EVENTS;
    } while (!isAtHead && bytes < STEP_BYTES && monotonicNow() < deadline);
    for (const { inBulk } of projections) inBulk?.(events, tables, log);
    return isAtHead;
  }

  private project(stored: StoredEvent[], projections: Projection[]): Chunk {
    const { tables, log } = this;
    const events = log.after(this.position, CHUNK_EVENTS);
    project(projections, events, tables, log);
    return { events, bytes: stored.reduce((sum, { seq }) => sum + log.contentBytes(seq), 0) };
  }

  private screen(stored: StoredEvent[], projections: Projection[]): Chunk {
    const { tables, log, liveLog } = this;
    const entries = stored.map((event) => ({ event, content: log.storedContent(event.seq) }));
    const events = screen(entries, {
      tables,
      log,
      take: (event) => project(projections, [event], tables, log),
      // An event does not become sound when its malformed content is redacted.
      knownFault: ({ event: { seq }, content }) =>
        content && isErased(content) ? liveLog.faultsBetween(seq, seq)[0]?.fault : undefined,
    });
    return { events, bytes: entries.reduce((sum, { content }) => sum + (content?.bytes.length ?? 0), 0) };
  }
}

export async function untilNotOvertaken<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
    }
  }
}
