import { SYSTEM_ACTOR } from "../bus/actors.js";
import type { Dispatcher } from "../bus/dispatcher.js";
import { recordFault } from "../bus/faults.js";
import { machineKey } from "../bus/home.js";
import { monotonicNow, sleep } from "../events/clock.js";
import { LIMITS } from "../limits.js";
import { launchView } from "../operations/swarm/launch-view.js";
import { keyStatus } from "../operations/swarm/results.js";
import { recordReady, resumeOrchestrators } from "../operations/swarm/supervision.js";
import { ownOrder } from "../operations/swarm/voucher.js";
import * as launches from "../projections/launches.js";
import { Child } from "./child.js";
import { endProcesses, familiesOf } from "./process-tree.js";
import type { Terminal } from "./terminal.js";

const TICK_MILLISECONDS = 1000;
const PAUSE_MILLISECONDS = 50;
const CENSUS_MILLISECONDS = 2000;
/** A worker that has written its result may finish its turn, but not go on for ever. */
const LINGER_MILLISECONDS = 15_000;

/** Makes the running processes match the log: it starts what has been asked for, and stops what is done or called off. */
export class Supervisor {
  private readonly children = new Map<string, Child>();
  private readonly resultSeenAt = new WeakMap<Child, number>();
  private readonly stopper = new AbortController();
  private readonly running: Promise<void>;
  private censusAt = 0;

  constructor(private readonly dispatcher: Dispatcher) {
    this.running = this.run();
  }

  terminalOf(launch: string): Terminal | undefined {
    return this.children.get(launch)?.terminal;
  }

  private async run(): Promise<void> {
    const { runtime } = this.dispatcher;
    const { signal } = this.stopper;
    const note = (error: unknown): void => recordFault("serve", error, runtime.home.path);
    await this.recover().catch(note);
    while (!signal.aborted) {
      try {
        await runtime.store.feed.next(await this.reconcile(), TICK_MILLISECONDS, signal);
        await sleep(PAUSE_MILLISECONDS);
      } catch (error) {
        note(error);
        await sleep(TICK_MILLISECONDS);
      }
    }
  }

  /** After a crash the log says what was running. Whatever has outlived its terminal is ended before anything resumes. */
  private async recover(): Promise<void> {
    const { runtime } = this.dispatcher;
    const { store, presence } = runtime;
    await runtime.catchUp();
    await runtime.settle();
    const lost = await store.read(() =>
      launches
        .recent(store.tables, LIMITS.pageItems)
        .filter((launch) => launch.exit?.cause === "lost" && this.isOwn(launch)),
    );
    const survivors = lost.flatMap(({ process }) =>
      process && presence.livenessOf(process) === "alive" ? process : [],
    );
    if (survivors.length > 0) await endProcesses((await familiesOf(survivors)).flat());
    await runtime.settle();
    await runtime.apply(resumeOrchestrators, undefined, { actor: SYSTEM_ACTOR });
  }

  /** Returns the position of the log that it has acted on. */
  private async reconcile(): Promise<number> {
    const { runtime } = this.dispatcher;
    await runtime.settle();
    const { position, live } = await runtime.query({ actor: SYSTEM_ACTOR }, (context) => ({
      position: context.log.head().seq,
      live: launches.live(context.tables).map((launch) => ({
        launch,
        view: launchView(launch, context),
        mayStart:
          !launch.process &&
          (launch.depends_on ?? []).every((key) => keyStatus(key, launch, context) === "written") &&
          this.isOwn(launch),
      })),
    }));
    for (const { launch, view, mayStart } of live) {
      const child = this.children.get(launch.id);
      if (!child && mayStart && !this.stopper.signal.aborted) this.start(launch);
      if (!child) continue;
      if (child.isUp && !launch.is_ready) await runtime.apply(recordReady, launch.id, { actor: SYSTEM_ACTOR });
      if (launch.is_stopping) child.stop("stopped", "it was stopped");
      if (view.result !== "written" && view.result !== "failed") continue;
      const seenAt = this.resultSeenAt.get(child) ?? monotonicNow();
      this.resultSeenAt.set(child, seenAt);
      if (view.activity === "idle" || monotonicNow() - seenAt > LINGER_MILLISECONDS)
        child.stop("finished", "it has written its result");
    }
    await this.takeCensus();
    return position;
  }

  private isOwn({ seq }: launches.Launch): boolean {
    const { store, home } = this.dispatcher.runtime;
    return ownOrder(seq, store.log, machineKey(home.path)) !== undefined;
  }

  private start(launch: launches.Launch): void {
    const child = new Child(launch, this.dispatcher);
    this.children.set(launch.id, child);
    child.done
      .catch((error) => recordFault("serve", error, this.dispatcher.runtime.home.path))
      .finally(() => this.children.delete(launch.id));
  }

  private async takeCensus(): Promise<void> {
    const started = [...this.children.values()].flatMap((child) =>
      child.process ? { child, process: child.process } : [],
    );
    if (started.length === 0 || monotonicNow() - this.censusAt < CENSUS_MILLISECONDS) return;
    this.censusAt = monotonicNow();
    const families = await familiesOf(started.map(({ process }) => process));
    for (const [index, { child }] of started.entries()) if (families[index]?.length) child.family = families[index];
  }

  async stop(): Promise<void> {
    this.stopper.abort();
    await this.running;
    for (const child of this.children.values()) child.stop("stopped", "the server was stopped");
    await Promise.allSettled([...this.children.values()].map(({ done }) => done));
    await this.dispatcher.runtime.settle().catch(this.dispatcher.runtime.recordFault("serve"));
  }
}
