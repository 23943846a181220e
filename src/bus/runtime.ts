import { DIRECTOR, SYSTEM } from "../events/catalog.js";
import { type LoggedEvent, ofType } from "../events/event.js";
import { newId } from "../events/random.js";
import type { Actor, DecisionContext, Place, QueryContext, SessionDescription, Survey } from "../operations/context.js";
import { summaryOf } from "../operations/mail/message-view.js";
import type { ActionContext, Internal } from "../operations/operation.js";
import { mayUnblock, settle } from "../operations/settle.js";
import * as sessions from "../projections/sessions.js";
import { loadSettings } from "../settings.js";
import { alertDirector } from "./alert.js";
import type { Caller } from "./caller.js";
import { recordFault } from "./faults.js";
import { type Home, prepareHome } from "./home.js";
import { Past } from "./past.js";
import { locate } from "./place.js";
import { PresenceTable } from "./presence.js";
import { livenessOf } from "./processes.js";
import { type Commit, type Committed, Store } from "./store.js";

export const SYSTEM_ACTOR: Actor = { id: SYSTEM, kind: "system", session: null };

/** What git and the process table say. */
export interface Machine {
  locate: typeof locate;
  livenessOf: typeof livenessOf;
}

export interface RuntimeOptions {
  /** The simulator passes its own. */
  machine?: Machine;
  home?: string | undefined;
  /** Milliseconds since 1970. Tests pass their own. */
  clock?: () => number;
  /** A hook has no time to migrate or rebuild, and leaves that to the next server or command. */
  isHurried?: boolean;
}

/** Who acts, from where. It is all that the contexts of one call differ by. */
export interface Scope {
  actor: Actor;
  caller?: Caller;
  place?: Place | undefined;
  survey?: Survey | undefined;
  resultCharacters?: number | undefined;
  tokenHash?: string | undefined;
}

/** An open store, with what operations need from the machine: its clock, its processes and git. */
export class Runtime {
  readonly presence: PresenceTable;
  readonly past: Past;
  private readonly places = new Map<string, Place>();

  private constructor(
    readonly home: Home,
    readonly store: Store,
    readonly clock: () => number,
    private readonly machine: Machine,
  ) {
    this.presence = new PresenceTable(store.connection, home.machine, clock, machine.livenessOf);
    this.past = new Past(store, clock);
  }

  static async open({
    home: path,
    clock = Date.now,
    isHurried,
    machine = { locate, livenessOf },
  }: RuntimeOptions): Promise<Runtime> {
    const home = prepareHome(path);
    return new Runtime(home, await Store.open({ home, clock, isHurried }), clock, machine);
  }

  async locate(cwd: string, freshness: "current" | "any"): Promise<Place> {
    const place = (freshness === "any" && this.places.get(cwd)) || (await this.machine.locate(cwd, this.home.machine));
    this.places.set(cwd, place);
    return place;
  }

  decisionContext({ actor, caller, place, survey, tokenHash }: Scope, now: number): DecisionContext {
    const { tables, log } = this.store;
    const { process, ...described } = caller?.session ?? {};
    const session = caller?.session && {
      ...(described as SessionDescription),
      ...(process && { process: { machine: this.home.machine, ...process } }),
    };
    const { presence } = this;
    return {
      tables,
      log,
      actor,
      now,
      place,
      survey,
      presence,
      session,
      tokenHash,
      lineage: caller?.lineage,
      settings: () => loadSettings(this.home.path).settings,
      fixedName: caller?.fixedName,
      newId: () => newId(now),
    };
  }

  queryContext({ actor, place, survey, resultCharacters = Number.POSITIVE_INFINITY }: Scope): QueryContext {
    const { tables, log } = this.store;
    const { presence, home } = this;
    return { tables, log, actor, now: this.clock(), place, survey, presence, home: home.path, resultCharacters };
  }

  /** Runs `work` on one snapshot. */
  query<Result>(scope: Scope, work: (context: QueryContext) => Result): Promise<Result> {
    return this.store.read(() => work(this.queryContext(scope)));
  }

  /** Makes one of the bus's own decisions. Most change nothing, so the lock is taken only if a snapshot says so. */
  async apply<Input>({ decide }: Internal<Input>, input: Input, scope: Scope): Promise<LoggedEvent[]> {
    const decideAt = (now: number): ReturnType<typeof decide> => decide(input, this.decisionContext(scope, now));
    if ((await this.store.read(() => decideAt(this.clock()))).length === 0) return [];
    return (await this.commit({ actor: scope.actor.id, session: scope.actor.session, decide: decideAt })).events;
  }

  actionContext(scope: Scope): ActionContext {
    const { connection, log } = this.store;
    return {
      connection,
      log,
      home: this.home.path,
      query: (work) => this.query(scope, work),
      apply: async (decision, input) => {
        const events = await this.apply(decision, input, scope);
        if (mayUnblock(events)) await this.settle();
        return events;
      },
    };
  }

  async commit(commit: Commit): Promise<Committed> {
    const committed = await this.store.commit(commit);
    const asking = ofType(committed.events, "message.sent").filter(
      ({ actor, data }) => actor !== DIRECTOR && data.recipients.includes(DIRECTOR),
    );
    for (const message of committed.duplicate || commit.actor === DIRECTOR ? [] : asking) {
      // The message is stored, whatever becomes of the notification.
      await this.query({ actor: SYSTEM_ACTOR }, (context) => summaryOf(message, context))
        .then((header) => alertDirector(header, this.home.path))
        .catch((error) => recordFault("notification", error, this.home.path));
    }
    return committed;
  }

  async settle(): Promise<void> {
    const open = await this.store.read(() => sessions.allOpen(this.store.tables));
    const dead = open.filter(({ process }) => this.presence.livenessOf(process) === "dead").map(({ id }) => id);
    while ((await this.apply(settle, new Set(dead), { actor: SYSTEM_ACTOR })).length > 0);
  }

  close(): void {
    this.past.close();
    this.store.close();
  }
}
