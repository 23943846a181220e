import type { ProcessIdentity } from "../events/catalog.js";
import { newId } from "../events/random.js";
import { errorCode } from "../events/store-errors.js";
import type { Activity, Liveness, Presence } from "../operations/context.js";
import type { Caller } from "./caller.js";
import type { Fact } from "./facts.js";
import { type livenessOf, thisProcess } from "./processes.js";
import type { Store } from "./store.js";

export const HEARTBEAT_MILLISECONDS = 30_000;
const NOTE_PATIENCE_MILLISECONDS = 1000;
const DAY_MILLISECONDS = 24 * 60 * 60 * 1000;
const ACTIVITY_MILLISECONDS = 90 * DAY_MILLISECONDS;
const LAST_SEEN_MILLISECONDS = 3650 * DAY_MILLISECONDS;

type Report = NonNullable<Caller["activity"]>;

interface Wait {
  process: ProcessIdentity;
  deadline: number;
  work_seq?: number | undefined;
}

function fact(subject: string, name: string, value: unknown, milliseconds: number): Fact {
  return { subject, name, value: JSON.stringify(value), lifetime_ms: Math.ceil(milliseconds) };
}

/** Heartbeats, what sessions are doing, and waits in progress. None of it is in the log, and no call fails for being unable to note it. */
export class PresenceTable implements Presence {
  constructor(
    private readonly store: Store,
    private readonly machine: string,
    private readonly check: typeof livenessOf,
  ) {}

  livenessOf(process: ProcessIdentity | null): Liveness {
    return this.check(process, this.machine);
  }

  isElsewhere(process: ProcessIdentity | null): boolean {
    return process !== null && process.machine !== this.machine;
  }

  lastSeen(agent: string): number | undefined {
    return this.store.facts.about(agent).find(([name]) => name === "seen")?.[1] as number | undefined;
  }

  isWaiting(agent: string): boolean {
    return this.waitsOf(agent).length > 0;
  }

  awaitedWork(agent: string): number[] {
    return this.waitsOf(agent).flatMap(({ work_seq }) => work_seq ?? []);
  }

  private waitsOf(agent: string): Wait[] {
    return this.store.facts
      .about(agent)
      .flatMap(([name, wait]) => (name.startsWith("wait ") && wait ? [wait as Wait] : []))
      .filter(({ deadline, process }) => deadline > this.store.now() && this.livenessOf(process) !== "dead");
  }

  activityOf(session: string): Activity {
    const { doing, ...rest } = Object.fromEntries(
      this.store.facts.about(session).filter(([, value]) => value !== null),
    );
    return { ...rest, ...(doing as Pick<Activity, "state" | "since">) };
  }

  private newsIn(session: string, { waker, state: told, ...reported }: Report): Fact[] {
    const known = this.activityOf(session);
    const state = told === "answered" ? known.state === "asking" && "busy" : told;
    return Object.entries({
      ...reported,
      ...(state && state !== known.state && { doing: { state, since: this.store.now() } }),
      ...(waker && { waker: { ...waker, process: { machine: this.machine, ...waker.process } } }),
    })
      .map(([name, value]) => fact(session, name, value ?? null, ACTIVITY_MILLISECONDS))
      .filter(({ name, value }) => value !== JSON.stringify(known[name as keyof Activity] ?? null));
  }

  /** Most calls report what is known already, and need write nothing. */
  isNews(session: string, report: Report): boolean {
    return this.newsIn(session, report).length > 0;
  }

  noteActivity(session: string, report: Report): Promise<void> {
    return this.note(() => this.newsIn(session, report), NOTE_PATIENCE_MILLISECONDS);
  }

  isHeartbeatDue(agent: string): boolean {
    return Math.abs(this.store.now() - (this.lastSeen(agent) ?? 0)) >= HEARTBEAT_MILLISECONDS;
  }

  /** It does not wait for the lock: the next call can try again. */
  heartbeat(agent: string): Promise<void> {
    return this.note(() => [fact(agent, "seen", this.store.now(), LAST_SEEN_MILLISECONDS)], 0);
  }

  /**
   * Notes a wait, and returns the way to end it. Of two agents who start to wait for each other at once, one
   * sees the other: `awaits` runs under the write lock, and in a shared log again once the wait is noted.
   */
  async beginWait(agent: string, seconds: number, awaits: () => number | undefined): Promise<() => Promise<void>> {
    const name = `wait ${newId()}`;
    const process = { machine: this.machine, ...thisProcess() };
    const deadline = this.store.now() + seconds * 1000;
    const set = (wait: () => Wait | null): Promise<void> =>
      this.note(
        () => [fact(agent, name, wait(), Math.max(0, deadline - this.store.now()))],
        NOTE_PATIENCE_MILLISECONDS,
      );
    const end = (): Promise<void> => set(() => null);
    await set(() => ({ process, deadline, work_seq: awaits() }));
    if (!this.store.isShared) return end;
    return this.store.read(awaits).then(
      () => end,
      async (error) => {
        await end();
        throw error;
      },
    );
  }

  private async note(facts: () => Fact[], patienceMilliseconds: number): Promise<void> {
    await this.store.note(facts, patienceMilliseconds).catch((error) => {
      if (errorCode(error) === "deadlock") throw error;
    });
  }
}
