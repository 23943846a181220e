import type { LogReader } from "../../events/log.js";
import { monotonicNow } from "../../machine/clock.js";
import { project } from "./project.js";
import type { Projection } from "./projection.js";
import type { Tables } from "./tables.js";

const CHUNK_EVENTS = 20;
const STEP_MILLISECONDS = 25;

/** Text that the tables have taken in has since been erased, so they can no longer take it out. Start again. */
export class Overtaken extends Error {}

/** Fills a second set of tables from the log, a short step at a time. */
export class CatchUp {
  position = 0;
  private startedAt: number | undefined;

  constructor(
    private readonly projections: readonly Projection[],
    private readonly tables: Tables,
    private readonly log: LogReader,
  ) {}

  /** True once the tables have reached the head of the log, as the caller's transaction sees it. */
  step(): boolean {
    const deadline = monotonicNow() + STEP_MILLISECONDS;
    this.startedAt ??= this.log.head().seq;
    const { startedAt } = this;
    do {
      const events = this.log.after(this.position, CHUNK_EVENTS);
      if (events.some(({ type, seq }) => type === "content.redacted" && seq > startedAt)) throw new Overtaken();
      project(this.projections, events, this.tables, this.log);
      this.position = events.at(-1)?.seq ?? this.position;
      if (events.length < CHUNK_EVENTS) return true;
    } while (monotonicNow() < deadline);
    return false;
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
