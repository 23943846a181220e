import { PostbookError } from "../errors.js";
import { Connection } from "../events/connection.js";
import type { LoggedEvent } from "../events/event.js";
import type { LogReader } from "../events/log.js";
import { isoTime } from "../machine/clock.js";
import type { QueryContext } from "../operations/context.js";
import { parseMoment } from "../operations/input/time.js";
import { positionAt } from "../operations/log/position-at.js";
import { Pace, STEP_ITEMS, type Steps, weightOfLists, weightOfText } from "../operations/steps.js";
import { PROJECTIONS } from "../projections/catalog.js";
import { createTables, project } from "../projections/runner/project.js";
import { Tables } from "../projections/runner/tables.js";
import type { Presence } from "../store/activity.js";
import type { Store } from "../store/store.js";
import { readInSteps } from "./read-in-steps.js";

/** Presence is not in the log, so of the past it is only known which sessions were open. */
const NOT_RECORDED: Presence = {
  livenessOf: () => "unknown",
  isElsewhere: () => false,
  lastSeen: () => undefined,
  isWaiting: () => false,
  activityOf: () => ({}),
  awaitedWork: () => [],
};

type PastContext = Pick<QueryContext, "tables" | "log" | "now" | "presence">;

/** The projections as they once were, replayed into a temporary database. The last is kept, since a later moment only adds to it. */
export class Past {
  private kept: { tables: Tables; position: number } | undefined;
  private lastQuery: Promise<unknown> = Promise.resolve();

  constructor(private readonly store: Store) {}

  query<Result>(
    at: string,
    needsSearch: boolean,
    work: (context: PastContext) => Result | Steps<Result>,
  ): Promise<Result> {
    const result = this.lastQuery.then(async () => {
      const { position, now } = await readInSteps(this.store, () => this.resolve(at));
      const log = this.store.log.endingAt(position);
      // The index is most of the work, and a redaction could not reach it here, so it is neither usual nor kept.
      if (needsSearch || (this.kept && this.kept.position > position)) this.close();
      try {
        const tables = await this.replay(log, position, needsSearch);
        return await readInSteps(this.store, () => work({ tables, log, now, presence: NOT_RECORDED }));
      } finally {
        if (needsSearch) this.close();
      }
    });
    this.lastQuery = result.catch(() => {});
    return result;
  }

  private *resolve(at: string): Steps<{ position: number; now: number }> {
    const { log } = this.store;
    const time = /^\s*#?\d+\s*$/.test(at) ? undefined : parseMoment("at", at, this.store.now());
    const position = time === undefined ? Number(at.replace("#", "")) : yield* positionAt(isoTime(time), log);
    const event = log.at(position);
    if (event) return { position, now: time ?? Date.parse(event.time) };
    throw new PostbookError(
      "not_found",
      `The log runs from ${log.at(1)?.time} to event ${log.head().seq}, and ${at} is outside it.`,
      "`postbook log` shows positions and times.",
    );
  }

  private async replay(log: LogReader, position: number, needsSearch: boolean): Promise<Tables> {
    const projections = PROJECTIONS.filter(({ name }) => needsSearch || name !== "search");
    if (!this.kept) {
      this.kept = { tables: new Tables(await Connection.open("")), position: 0 };
      createTables(projections, this.kept.tables);
    }
    const { kept } = this;
    const step = kept.tables.connection.database.transaction((): number => {
      const events = nextEvents(log, kept.position, needsSearch);
      project(projections, events, kept.tables, log);
      return events.at(-1)?.seq ?? position;
    });
    while (kept.position < position) {
      kept.position = await this.store.read(step);
      await new Promise(setImmediate);
    }
    return kept.tables;
  }

  close(): void {
    this.kept?.tables.connection.close();
    this.kept = undefined;
  }
}

/** As many events as one step may replay. */
function nextEvents(log: LogReader, after: number, readsText: boolean): LoggedEvent[] {
  const [pace, events] = [new Pace(), log.after(after, STEP_ITEMS)];
  const last = events.findIndex((event) =>
    pace.isStepFull(Math.max(weightOfLists(event), readsText ? weightOfText(event.seq, { log }) : 1)),
  );
  return last < 0 ? events : events.slice(0, last + 1);
}
