import { errorCode } from "../errors.js";
import { voucherFor } from "../events/hash.js";
import { LIMITS } from "../limits.js";
import { recordFault } from "../machine/faults.js";
import { type Home, machineKey } from "../machine/home.js";
import type { Liveness, ProcessIdentity } from "../machine/processes.js";
import { type livenessOf, thisProcess } from "../machine/processes.js";
import { newId } from "../machine/random.js";
import { isLocked } from "../store-errors.js";
import type { Activity, ActivityState, Presence, Report, TurnError } from "./activity.js";
import type { PresenceEntry } from "./presence-table.js";
import type { Store } from "./store.js";

const NOTE_PATIENCE_MILLISECONDS = 1000;
const HEARD_MILLISECONDS = 60_000;
const DAY_MILLISECONDS = 24 * 60 * 60 * 1000;
const ACTIVITY_MILLISECONDS = 90 * DAY_MILLISECONDS;
const LAST_SEEN_MILLISECONDS = 3650 * DAY_MILLISECONDS;

/** A session's state. `heard` is when a long turn last showed that it goes on. */
interface Doing {
  state: ActivityState;
  since: number;
  heard?: number;
  error?: TurnError;
  asked?: string;
}

interface Wait {
  process: ProcessIdentity;
  deadline: number;
  work_seq?: number | undefined;
}

function fact(subject: string, name: string, value: unknown, milliseconds: number): PresenceEntry {
  return { subject, name, value: JSON.stringify(value), lifetime_ms: Math.ceil(milliseconds) };
}

function stateAfter(before: Doing["state"] | undefined, told: Report["state"]): Doing["state"] | undefined {
  if (told === "answered") return before === "asking" ? "busy" : undefined;
  if (told === "rested") return before === "busy" ? "idle" : undefined;
  if (told === "halted") return before === "busy" || before === "asking" ? "interrupted" : undefined;
  return told;
}

/** Undefined if the report changes nothing. */
function nextDoing(before: Doing | undefined, { state: told, error, asked }: Report, time: number): Doing | undefined {
  const state = stateAfter(before?.state, told);
  if (!state) return undefined;
  if (state === "failed") return { state, since: time, ...(error && { error }) };
  if (state !== before?.state || (asked && asked !== before.asked))
    return { state, since: time, ...(asked && { asked }) };
  const isOverdue = state === "busy" && Math.abs(time - (before.heard ?? before.since)) >= HEARD_MILLISECONDS;
  return isOverdue ? { ...before, heard: time } : undefined;
}

/** Heartbeats, what sessions are doing, and waits in progress. None of it is in the log. */
export class LivePresence implements Presence {
  constructor(
    private readonly store: Store,
    private readonly home: Pick<Home, "machine" | "path">,
    private readonly check: typeof livenessOf,
  ) {}

  livenessOf(process: ProcessIdentity | null): Liveness {
    return this.check(process, this.home.machine);
  }

  isElsewhere(process: ProcessIdentity | null): boolean {
    return process !== null && process.machine !== this.home.machine;
  }

  lastSeen(agent: string): number | undefined {
    return this.store.presence.about(agent).find(([name]) => name === "seen")?.[1] as number | undefined;
  }

  isWaiting(agent: string): boolean {
    return this.waitsOf(agent).length > 0;
  }

  awaitedWork(agent: string): number[] {
    return this.waitsOf(agent).flatMap(({ work_seq }) => work_seq ?? []);
  }

  private waitsOf(agent: string): Wait[] {
    return this.store.presence
      .about(agent)
      .flatMap(([name, wait]) => (name.startsWith("wait ") && wait ? [wait as Wait] : []))
      .filter(({ deadline, process }) => deadline > this.store.now() && this.livenessOf(process) !== "dead");
  }

  activityOf(session: string): Activity {
    return this.read(session).activity;
  }

  private read(session: string): { activity: Activity; doing: Doing | undefined } {
    const { doing, ...rest } = Object.fromEntries(
      this.store.presence.about(session).filter(([, value]) => value !== null),
    ) as Activity & { doing?: Doing };
    if (!doing) return { activity: rest, doing };
    const { state, since, error, asked, heard = since } = doing;
    // The hook that ended its turn may have been lost.
    const isSilent = state === "busy" && Math.abs(this.store.now() - heard) > LIMITS.silentTurnSeconds * 1000;
    return { activity: { ...rest, since, ...(!isSilent && { state }), ...(error && { error }), asked }, doing };
  }

  private newsIn(session: string, { waker, state, error, asked, at, ...reported }: Report): PresenceEntry[] {
    const { activity: known, doing: before } = this.read(session);
    const now = this.store.now();
    const time = at === undefined ? now : now - Math.max(0, Date.now() - at);
    if (before && time < before.since && before.since <= now) return [];
    const doing = nextDoing(state === "busy" && !known.state ? undefined : before, { state, error, asked }, time);
    const isNewPane = reported.pane && JSON.stringify(reported.pane) !== JSON.stringify(known.pane);
    return Object.entries({
      ...reported,
      ...(isNewPane && { pane_voucher: voucherFor([session, reported.pane], machineKey(this.home.path)) }),
      ...(doing && { doing }),
      ...(waker && { waker: { ...waker, process: { machine: this.home.machine, ...waker.process } } }),
    })
      .map(([name, value]) => fact(session, name, value ?? null, ACTIVITY_MILLISECONDS))
      .filter(({ name, value }) => value !== JSON.stringify(known[name as keyof Activity] ?? null));
  }

  /** Most calls report what is known already, and need write nothing. */
  isNews(session: string, report: Report): boolean {
    return this.newsIn(session, report).length > 0;
  }

  /** Waking depends on a state and on a waker, so whoever reports those learns if they were not stored. */
  noteActivity(session: string, report: Report): Promise<void> {
    const facts = (): PresenceEntry[] => this.newsIn(session, report);
    return report.state || report.waker
      ? this.store.note(facts, LIMITS.lockWaitSeconds * 1000)
      : this.note(facts, NOTE_PATIENCE_MILLISECONDS);
  }

  isHeartbeatDue(agent: string): boolean {
    return Math.abs(this.store.now() - (this.lastSeen(agent) ?? 0)) >= LIMITS.heartbeatSeconds * 1000;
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
    const process = { machine: this.home.machine, ...thisProcess() };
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

  /** No call fails for want of these. */
  private async note(facts: () => PresenceEntry[], patienceMilliseconds: number): Promise<void> {
    await this.store.note(facts, patienceMilliseconds).catch((error) => {
      if (errorCode(error) === "deadlock") throw error;
      const isPutOff = patienceMilliseconds === 0 && isLocked(error);
      if (!isPutOff) recordFault("presence", error, this.home.path);
    });
  }
}
