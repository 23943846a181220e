import { PostbookError } from "../../errors.js";
import type { Connection } from "../../events/connection.js";
import { monotonicNow, sleep } from "../../machine/clock.js";

/** A replay that was killed holds up the next one for this long. */
const LOCK_MILLISECONDS = 5000;
const RETRY_MILLISECONDS = 50;

/** Long enough for a writer that has waited a while, and so retries every few milliseconds, to get in. */
const PAUSE_MILLISECONDS = 4;
/** Shorter steps would be mostly pause and sync. */
const SHORTEST_HOLD_MILLISECONDS = 10;

/** The right to rebuild, held by one process at a time. Each holder gets the next generation number. */
export class ReplayLock {
  private constructor(
    private readonly connection: Connection,
    readonly generation: number,
  ) {}

  static async take(connection: Connection): Promise<ReplayLock> {
    for (;;) {
      // An expiry beyond a whole lock from now means that the clock was set back.
      const generation = await connection.write(() =>
        connection.value<number>(
          `UPDATE replay_lease SET generation = generation + 1, expires_at = :expiry
           WHERE expires_at NOT BETWEEN :now AND :expiry RETURNING generation`,
          { now: Date.now(), expiry: Date.now() + LOCK_MILLISECONDS },
        ),
      );
      if (generation !== undefined) return new ReplayLock(connection, generation);
      await sleep(RETRY_MILLISECONDS);
    }
  }

  /** Runs one step of the rebuild and renews the lock, unless another process has taken over. */
  step<Result>(work: () => Result): Promise<Result> {
    return this.connection.write(() => {
      if (!this.expireAt(Date.now() + LOCK_MILLISECONDS)) {
        throw new PostbookError(
          "cancelled",
          "This replay stalled, and another process has taken over.",
          "No harm was done. Run it again if it is still needed.",
        );
      }
      return work();
    });
  }

  /** Runs steps until one returns true, and lets other writers in between. */
  async repeat(work: () => boolean): Promise<void> {
    const forAWhile = (): boolean => {
      const deadline = monotonicNow() + SHORTEST_HOLD_MILLISECONDS;
      while (!work()) if (monotonicNow() > deadline) return false;
      return true;
    };
    while (!(await this.step(forAWhile))) await sleep(PAUSE_MILLISECONDS);
  }

  async release(): Promise<void> {
    await this.connection.write(() => this.expireAt(0));
  }

  private expireAt(time: number): boolean {
    return (
      this.connection.run("UPDATE replay_lease SET expires_at = ? WHERE generation = ?", time, this.generation) > 0
    );
  }
}
