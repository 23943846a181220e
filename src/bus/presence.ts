import type { ProcessIdentity } from "../events/catalog.js";
import type { Connection } from "../events/connection.js";
import { newId } from "../events/random.js";
import { errorCode } from "../events/store-errors.js";
import type { Activity, Liveness, Presence } from "../operations/context.js";
import type { Caller } from "./caller.js";
import { type livenessOf, thisProcess } from "./processes.js";

const HEARTBEAT_MILLISECONDS = 30_000;
const NOTE_PATIENCE_MILLISECONDS = 1000;

interface WaitRow {
  process: string;
  work_seq: number | null;
}

/** Heartbeats, what sessions are doing, and waits in progress. None of it is in the log, and no call fails for being unable to note it. */
export class PresenceTable implements Presence {
  constructor(
    private readonly connection: Connection,
    private readonly machine: string,
    private readonly clock: () => number,
    private readonly check: typeof livenessOf,
  ) {}

  livenessOf(process: ProcessIdentity | null): Liveness {
    return this.check(process, this.machine);
  }

  lastSeen(agent: string): number | undefined {
    return this.connection.value<number>("SELECT last_seen FROM presence WHERE agent = ?", agent);
  }

  isWaiting(agent: string): boolean {
    return this.waitsOf(agent).length > 0;
  }

  awaitedWork(agent: string): number[] {
    return this.waitsOf(agent).flatMap(({ work_seq }) => work_seq ?? []);
  }

  private waitsOf(agent: string): WaitRow[] {
    return this.connection
      .all<WaitRow>("SELECT process, work_seq FROM waits WHERE agent = ? AND deadline > ?", agent, this.clock())
      .filter(({ process }) => this.livenessOf(JSON.parse(process)) !== "dead");
  }

  activityOf(session: string): Activity {
    return JSON.parse(this.connection.value<string>("SELECT facts FROM activity WHERE session = ?", session) ?? "{}");
  }

  /** Most hooks report what is known already, and write nothing. */
  async noteActivity(
    session: string,
    { waker, state: told, ...reported }: NonNullable<Caller["activity"]>,
  ): Promise<void> {
    const changed = (): string | undefined => {
      const known = this.activityOf(session);
      const state = told === "answered" ? known.state === "asking" && "busy" : told;
      const facts = JSON.stringify({
        ...known,
        ...reported,
        ...(state && state !== known.state && { state, since: this.clock() }),
        ...(waker && { waker: { ...waker, process: { machine: this.machine, ...waker.process } } }),
      });
      return facts === JSON.stringify(known) ? undefined : facts;
    };
    if (!(await this.connection.read(changed))) return;
    await this.note(NOTE_PATIENCE_MILLISECONDS, () => {
      const facts = changed();
      if (facts) this.connection.run("INSERT OR REPLACE INTO activity VALUES (?, ?)", session, facts);
    });
  }

  isHeartbeatDue(agent: string): boolean {
    return Math.abs(this.clock() - (this.lastSeen(agent) ?? 0)) >= HEARTBEAT_MILLISECONDS;
  }

  /** It does not wait for the lock: the next call can try again. */
  heartbeat(agent: string): Promise<void> {
    return this.note(0, () =>
      this.connection.run("INSERT OR REPLACE INTO presence VALUES (?, ?)", agent, this.clock()),
    );
  }

  /**
   * Notes a wait, and returns the way to end it. `awaits` runs under the write lock, so of two agents
   * who start to wait for each other at once, the second sees the first.
   */
  async beginWait(agent: string, deadline: number, awaits: () => number | undefined): Promise<() => Promise<void>> {
    const id = newId();
    const process = JSON.stringify({ machine: this.machine, ...thisProcess() });
    await this.note(NOTE_PATIENCE_MILLISECONDS, () => {
      this.connection.run("DELETE FROM waits WHERE deadline < ?", this.clock());
      this.connection.run(
        "INSERT INTO waits VALUES (?, ?, ?, ?, ?)",
        ...[id, agent, process, Math.ceil(deadline), awaits() ?? null],
      );
    });
    return () => this.note(NOTE_PATIENCE_MILLISECONDS, () => this.connection.run("DELETE FROM waits WHERE id = ?", id));
  }

  private async note(patienceMilliseconds: number, work: () => void): Promise<void> {
    await this.connection.scribble(work, patienceMilliseconds).catch((error) => {
      if (errorCode(error) === "deadlock") throw error;
    });
  }
}
