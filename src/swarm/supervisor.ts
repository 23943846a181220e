import type { Door } from "../bus/door.js";
import { monotonicNow, sleep } from "../machine/clock.js";
import { recordFault } from "../machine/faults.js";
import { keepWatch } from "../operations/director/keep-watch.js";
import { settleNow } from "../operations/settle.js";
import { liveLaunches, lostLaunches } from "../operations/swarm/supervising.js";
import { recordReady, resumeOrchestrators } from "../operations/swarm/supervision.js";
import type * as launches from "../projections/launches.js";
import { Child } from "./child.js";
import { endLaunches, familiesOf } from "./process-tree.js";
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

  constructor(private readonly door: Door) {
    this.running = this.run();
  }

  terminalOf(launch: string): Terminal | undefined {
    return this.children.get(launch)?.terminal;
  }

  private readonly noteFault = (error: unknown): void => recordFault("serve", error, this.door.home.path);

  private async run(): Promise<void> {
    const { signal } = this.stopper;
    await this.recover().catch(this.noteFault);
    while (!signal.aborted) {
      try {
        await this.door.changes.next(await this.reconcile(), TICK_MILLISECONDS, signal);
        await sleep(PAUSE_MILLISECONDS);
      } catch (error) {
        this.noteFault(error);
        await sleep(TICK_MILLISECONDS);
      }
    }
  }

  /** After a crash the log says what was running. Whatever has outlived its terminal is ended before anything resumes. */
  private async recover(): Promise<void> {
    const { door } = this;
    const lost = await door.call(lostLaunches, undefined);
    const [ids, survivors] = [lost.map(({ id }) => id), lost.flatMap(({ process }) => process ?? [])];
    if (ids.length > 0) await endLaunches(ids, survivors);
    await door.call(settleNow, undefined);
    await door.call(resumeOrchestrators, undefined);
  }

  /** Returns the position of the log that it has acted on. */
  private async reconcile(): Promise<number> {
    const { position, live } = await this.door.call(liveLaunches, undefined);
    for (const { launch, view, mayStart } of live) {
      const child = this.children.get(launch.id);
      if (!child && mayStart && !this.stopper.signal.aborted) this.start(launch);
      if (!child) continue;
      if (child.isUp && !launch.is_ready) await this.door.call(recordReady, launch.id);
      if (launch.is_stopping) child.stop("stopped", "it was stopped");
      if (view.result !== "written" && view.result !== "failed") continue;
      const seenAt = this.resultSeenAt.get(child) ?? monotonicNow();
      this.resultSeenAt.set(child, seenAt);
      if (view.activity === "idle" || monotonicNow() - seenAt > LINGER_MILLISECONDS)
        child.stop("finished", "it has written its result");
    }
    await this.takeCensus();
    await this.door.call(keepWatch, {});
    return position;
  }

  private start(launch: launches.Launch): void {
    const child = new Child(launch, this.door);
    this.children.set(launch.id, child);
    child.done.catch(this.noteFault).finally(() => this.children.delete(launch.id));
  }

  private async takeCensus(): Promise<void> {
    const started = [...this.children.values()].flatMap((child) =>
      child.process ? { child, process: child.process } : [],
    );
    if (started.length === 0 || monotonicNow() - this.censusAt < CENSUS_MILLISECONDS) return;
    this.censusAt = monotonicNow();
    const families = await familiesOf(started.map(({ child, process }) => [process, ...child.family]));
    for (const [index, { child }] of started.entries()) child.family = families[index] ?? [];
  }

  async stop(): Promise<void> {
    this.stopper.abort();
    await this.running;
    for (const child of this.children.values()) child.stop("stopped", "the server was stopped");
    await Promise.allSettled([...this.children.values()].map(({ done }) => done));
    await this.door.call(settleNow, undefined).catch(this.noteFault);
  }
}
