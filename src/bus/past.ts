import { Connection } from "../events/connection.js";
import type { LoggedEvent } from "../events/event.js";
import type { LogReader } from "../events/log.js";
import type { QueryContext } from "../operations/context.js";
import { momentAt } from "../operations/log/position-at.js";
import { Pace, STEP_ITEMS, type Steps, weightOfLists, weightOfText } from "../operations/steps.js";
import { MAIL_TYPES, positionsOf } from "../projections/lookups.js";
import { createTables, project } from "../projections/runner/project.js";
import type { Projection } from "../projections/runner/projection.js";
import { Tables } from "../projections/runner/tables.js";
import { projection as search } from "../projections/search/index.js";
import type { Presence } from "../store/activity.js";
import type { Store } from "../store/store.js";
import { NotReplayed, PastTables } from "./past-tables.js";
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

/** How a projection's tables were filled: from the live ones, by a replay without ordinary mail, or by one of everything. */
type Way = "recalled" | "without mail" | "whole";

function cheapestWayTo(table: string, { recall, withoutMail, apply, afterEach }: Projection): Way {
  if (recall?.table === table) return "recalled";
  const hasMail = afterEach || MAIL_TYPES.some((type) => type in apply);
  return !hasMail || withoutMail?.includes(table) ? "without mail" : "whole";
}

/**
 * The projections as they once were, in a temporary database. Each is filled only when a query comes to it, and the
 * query then starts again. They are kept, since a later moment only adds to them.
 */
export class Past {
  private tables: Tables | undefined;
  private readonly filled = new Map<Projection, { way: Way; position: number }>();
  private lastQuery: Promise<unknown> = Promise.resolve();

  constructor(private readonly store: Store) {}

  query<Result>(at: string, work: (context: PastContext) => Result | Steps<Result>): Promise<Result> {
    const result = this.lastQuery.then(async () => {
      const { store } = this;
      const { position, now } = await readInSteps(store, () => momentAt(at, store.log, store.now()));
      const log = store.log.endingAt(position);
      this.tables ??= new Tables(await Connection.open(""));
      const tables = new PastTables(this.tables.connection, (table, projection) => {
        const filled = this.filled.get(projection);
        return filled?.position === position && ["whole", cheapestWayTo(table, projection)].includes(filled.way);
      });
      try {
        for (;;) {
          try {
            return await readInSteps(store, () => work({ tables, log, now, presence: NOT_RECORDED }));
          } catch (error) {
            if (!(error instanceof NotReplayed)) throw error;
            await this.fill(error, log, position);
          }
        }
      } finally {
        // A redaction could not reach the index here.
        if (this.filled.has(search)) this.close();
      }
    });
    this.lastQuery = result.catch(() => {});
    return result;
  }

  private async fill({ table, projection }: NotReplayed, log: LogReader, position: number): Promise<void> {
    const [{ store }, tables] = [this, this.tables as Tables];
    const { connection } = tables;
    const way = cheapestWayTo(table, projection);
    let filled = this.filled.get(projection);
    if (!filled || filled.position > position || (filled.way !== way && filled.way !== "whole")) {
      for (const name of projection.tables) connection.database.exec(`DROP TABLE IF EXISTS ${name}`);
      createTables([projection], tables);
      filled = { way, position: 0 };
      this.filled.set(projection, filled);
    }
    if (filled.way === "recalled") {
      await store.read(() => connection.allOrNothing(() => projection.recall?.fill(tables, store.tables, position)));
      filled.position = position;
    }
    const [after, types] = [filled.position, Object.keys(projection.apply)];
    const chosen =
      filled.way === "without mail" && (await store.read(() => positionsOf(store.tables, log, types, after, position)));
    let taken = 0;
    const step = (): number => {
      const next = chosen
        ? chosen.slice(taken, taken + STEP_ITEMS).flatMap((seq) => log.at(seq) ?? [])
        : log.after(filled.position, STEP_ITEMS);
      const events = oneStepOf(next, log, projection === search);
      project([projection], events, tables, log);
      taken += events.length;
      return chosen && taken >= chosen.length ? position : (events.at(-1)?.seq ?? position);
    };
    while (filled.position < position) {
      filled.position = await store.read(() => connection.allOrNothing(step));
      await new Promise(setImmediate);
    }
  }

  close(): void {
    this.tables?.connection.close();
    this.tables = undefined;
    this.filled.clear();
  }
}

/** As many of these as one step may replay. */
function oneStepOf(events: LoggedEvent[], log: LogReader, readsText: boolean): LoggedEvent[] {
  const pace = new Pace();
  const last = events.findIndex((event) =>
    pace.isStepFull(Math.max(weightOfLists(event), readsText ? weightOfText(event.seq, { log }) : 1)),
  );
  return last < 0 ? events : events.slice(0, last + 1);
}
