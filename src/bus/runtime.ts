import { PostbookError } from "../errors.js";
import { DIRECTOR } from "../events/catalog.js";
import type { LoggedEvent } from "../events/event.js";
import { LIMITS } from "../limits.js";
import { type Home, machineKey, prepareHome } from "../machine/home.js";
import type { Place } from "../machine/place.js";
import { locate } from "../machine/place.js";
import { livenessOf } from "../machine/processes.js";
import { newId } from "../machine/random.js";
import type { Actor, DecisionContext, QueryContext, SessionDescription, Survey } from "../operations/context.js";
import { alertDirector } from "../operations/director/alert.js";
import { DUE_STEPS, mayUnblock } from "../operations/due.js";
import type { Internal, TaskContext } from "../operations/operation.js";
import { settling } from "../operations/settle.js";
import * as sessions from "../projections/sessions.js";
import { loadSettings, type Settings } from "../settings.js";
import { kindOf, readChoice, watchChoice } from "../store/backends/choice.js";
import { openStore, remoteOf } from "../store/backends/open-store.js";
import type { RemoteLog } from "../store/backends/remote-log.js";
import { LedgerFile } from "../store/ledger/ledger.js";
import { LivePresence } from "../store/presence.js";
import type { Commit, Committed, Store, StoreOptions } from "../store/store.js";
import { isLocked, storeIsReplaced } from "../store-errors.js";
import type { Caller } from "./caller.js";
import { DIRECTOR_ACTOR, SYSTEM_ACTOR } from "./caller.js";
import { Past } from "./past.js";
import { readInSteps } from "./read-in-steps.js";

const settle = settling(DUE_STEPS);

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
  skipsUpkeep?: boolean;
  onCatchUp?: StoreOptions["onCatchUp"];
  /** A hub opens an account's home for its clients. Without `remote`, the log is the home's own file. */
  account?: { remote?: RemoteLog | undefined };
}

/** Shared by the writes that one call can do without. */
export interface Patience {
  /** Why one of them was given up. The others then do not wait at all. */
  failure?: PostbookError;
}

/** Who acts, from where. It is all that the contexts of one call differ by. */
export interface Admitted {
  actor: Actor;
  caller?: Caller;
  place?: Place | undefined;
  survey?: Survey | undefined;
  resultCharacters?: number | undefined;
  tokenHash?: string | undefined;
  patience?: Patience | undefined;
  /** Runs inside the commit, and throws if the caller is no longer who it was found to be. */
  checkCaller?: () => void;
}

/** An open store, with what operations need from the machine: its clock, its processes and git. */
export class Runtime {
  readonly presence: LivePresence;
  readonly past: Past;
  private readonly ledger: LedgerFile;
  private readonly places = new Map<string, Place>();

  private constructor(
    readonly home: Home,
    readonly store: Store,
    private readonly hasOtherBackend: () => boolean,
    private readonly machine: Machine,
  ) {
    this.presence = new LivePresence(store, home, machine.livenessOf);
    this.past = new Past(store);
    this.ledger = new LedgerFile(home.path);
  }

  static async open({
    home: path,
    machine = { locate, livenessOf },
    account,
    ...options
  }: RuntimeOptions): Promise<Runtime> {
    const home = prepareHome(path);
    const choice = account ? {} : readChoice(home.path);
    const store = await openStore(home, account?.remote ?? remoteOf(choice), { ...options, startsEmpty: !!account });
    const runtime = new Runtime(home, store, watchChoice(home.path, choice), machine);
    if (!account) store.onArrival = (events) => void runtime.alert(events);
    return runtime;
  }

  isSwitched(): boolean {
    return this.hasOtherBackend() || this.store.isReplaced();
  }

  /** Brings this machine up to date with the log, and refuses if that is no longer the home's. */
  async catchUp(purpose?: "export"): Promise<void> {
    if (this.store.isReplaced()) throw storeIsReplaced(this.home.store);
    if (!this.hasOtherBackend()) return this.store.catchUp(purpose);
    throw new PostbookError(
      "backend_switched",
      "The backend has been switched since this process started.",
      "Start it again, and it uses the new one.",
    );
  }

  async locate(cwd: string, freshness: "current" | "any"): Promise<Place> {
    const place = (freshness === "any" && this.places.get(cwd)) || (await this.machine.locate(cwd, this.home.machine));
    this.places.set(cwd, place);
    return place;
  }

  private readonly settings = (): Settings => loadSettings(this.home.path).settings;
  private readonly machineKey = (): string => machineKey(this.home.path);

  decisionContext({ actor, caller, place, survey, tokenHash }: Admitted, now: number): DecisionContext {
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
      settings: this.settings,
      backend: () => {
        const choice = readChoice(this.home.path);
        return { kind: kindOf(choice), databases: Object.keys(choice.databases ?? {}) };
      },
      machineKey: this.machineKey,
      mayWrite: (type) => this.store.mayWrite(type),
      fixedName: caller?.fixedName,
      newId: () => newId(now),
    };
  }

  queryContext({ actor, place, survey, resultCharacters = Number.POSITIVE_INFINITY }: Admitted): QueryContext {
    const { tables, log } = this.store;
    const { presence, home, settings, machineKey } = this;
    return {
      tables,
      log,
      actor,
      now: this.store.now(),
      place,
      survey,
      presence,
      home: home.path,
      settings,
      machineKey,
      resultCharacters,
    };
  }

  /** Runs `work` on one snapshot. */
  query<Result>(admitted: Admitted, work: (context: QueryContext) => Result): Promise<Result> {
    return this.store.read(() => work(this.queryContext(admitted)));
  }

  /** Makes one of the bus's own decisions. Most change nothing, so the lock is taken only if a snapshot says so. */
  async apply<Input>(
    { decide }: Pick<Internal<Input>, "decide">,
    input: Input,
    admitted: Admitted,
  ): Promise<LoggedEvent[]> {
    const decideAt = (now: number): ReturnType<typeof decide> => {
      admitted.checkCaller?.();
      return decide(input, this.decisionContext(admitted, now));
    };
    if ((await this.store.read(() => decideAt(this.store.now()))).length === 0) return [];
    const { actor, patience } = admitted;
    return (await this.commit({ actor: actor.id, session: actor.session, decide: decideAt }, patience)).events;
  }

  taskContext(admitted: Admitted): TaskContext {
    return {
      store: this.store,
      home: this.home.path,
      machine: this.home.machine,
      ledger: () => this.ledger.open(),
      locate: (folder, freshness) => this.locate(folder, freshness),
      catchUp: () => this.catchUp(),
      settle: () => this.settle(),
      query: (work) => this.query(admitted, work),
      queryInSteps: (work) => readInSteps(this.store, () => work(this.queryContext(admitted))),
      apply: async (decision, input) => {
        const events = await this.apply(decision, input, admitted);
        if (mayUnblock(events)) await this.settle();
        return events;
      },
    };
  }

  async commit(commit: Commit, patience?: Patience): Promise<Committed> {
    const committed = await (patience ? this.commitUnlessLocked(commit, patience) : this.store.commit(commit));
    if (!committed.duplicate && commit.actor !== DIRECTOR) await this.alert(committed.events);
    return committed;
  }

  private commitUnlessLocked(commit: Commit, patience: Patience): Promise<Committed> {
    const patienceMilliseconds = patience.failure ? 0 : LIMITS.readerWaitSeconds * 1000;
    return this.store.commit({ ...commit, patienceMilliseconds }).catch((error) => {
      if (!isLocked(error)) throw error;
      patience.failure ??= error;
      return { events: [], duplicate: false };
    });
  }

  private alert(events: LoggedEvent[]): Promise<void> {
    const query: TaskContext["query"] = (work) => this.query({ actor: DIRECTOR_ACTOR }, work);
    return alertDirector(events, { store: this.store, home: this.home.path, query });
  }

  async settle(patience?: Patience): Promise<void> {
    const open = await this.store.read(() => sessions.allOpen(this.store.tables));
    const dead = open.filter(({ process }) => this.presence.livenessOf(process) === "dead").map(({ id }) => id);
    while ((await this.apply(settle, new Set(dead), { actor: SYSTEM_ACTOR, patience })).length > 0);
  }

  async close(): Promise<void> {
    this.past.close();
    await Promise.all([this.store.close(), this.ledger.close()]);
  }
}
