import type { Caller } from "../bus/caller.js";
import type { Door } from "../bus/door.js";
import { errorCode, PostbookError } from "../errors.js";
import { wakingOf } from "../harnesses/catalog.js";
import type { Belief, Courier, Observation } from "../harnesses/waking.js";
import { LIMITS } from "../limits.js";
import { monotonicNow, sleep } from "../machine/clock.js";
import { recordFault } from "../machine/faults.js";
import { livenessOf, thisProcess } from "../machine/processes.js";
import { keepWatch } from "../operations/director/keep-watch.js";
import { startOf } from "../operations/fit.js";
import { leave } from "../operations/sessions/leave.js";
import { nextWake } from "../operations/wake/next-wake.js";
import { ownSession } from "../operations/wake/own-session.js";
import { reportWake } from "../operations/wake/report-wake.js";
import type { SessionView } from "../operations/wake/session-view.js";
import { loadSettings } from "../settings.js";
import type { Report, WakerObstacle } from "../store/activity.js";

/** A wake waits until mail has stopped arriving, so that a burst costs one turn, but not for ever. */
const QUIET_MILLISECONDS = 300;
const LONGEST_BURST_MILLISECONDS = 10_000;
/** Activity is not in the log, so nothing rings when a session becomes idle. */
const TICK_MILLISECONDS = { owed: 200, inTurn: 500, idle: 2000 };
const PAUSE_MILLISECONDS = 100;

export interface WakerOptions {
  door: Door;
  caller: Caller;
  courier: Courier;
  /**
   * A `server` is there before its session and after it. It and a `plugin` stand by while another waker
   * runs. A `process` was started to take over, and ends when it is itself replaced.
   */
  host: "server" | "plugin" | "process";
  signal?: AbortSignal;
}

/** Follows the log for one session: lease, deliver, and leave the confirming to the session's next hook. */
export class Waker {
  private hasRegistered = false;
  private burst: { owedSeq: number; startedAt: number; grewAt: number } | undefined;
  private sweptAt = Number.NEGATIVE_INFINITY;
  private session: SessionView | null = null;
  private position = 0;
  private barrier: WakerObstacle | undefined;

  constructor(private readonly options: WakerOptions) {}

  async run(): Promise<void> {
    const { door, courier, signal } = this.options;
    const { changes, home } = door;
    let isCutOff = false;
    while (!signal?.aborted) {
      try {
        if ((await this.look()) === "end") return;
        isCutOff = false;
        // However busy the log is, a waker looks ten times a second at most.
        const nextLook = monotonicNow() + PAUSE_MILLISECONDS;
        await changes.next(this.position, this.untilNextLook(), signal);
        if (!signal?.aborted) await sleep(Math.max(0, nextLook - monotonicNow()));
      } catch (error) {
        // A store may be locked, and a laptop without its backend, for a while. What is owed is still owed afterwards.
        if (errorCode(error) !== "store_unavailable") throw error;
        // Whoever shares the door has closed it, and it will not open again.
        if (door.isSwitched()) throw new PostbookError("backend_switched", (error as Error).message, "Open a new one.");
        if (!isCutOff && !door.isShared) recordFault(`waker ${courier.path}`, error, home.path);
        isCutOff = true;
        if (signal?.aborted || livenessOf(this.session?.process ?? null, home.machine) === "dead") return;
        await sleep(TICK_MILLISECONDS.idle);
      }
    }
  }

  private untilNextLook(): number {
    if (!this.burst) return isInTurn(this.session) ? TICK_MILLISECONDS.inTurn : TICK_MILLISECONDS.idle;
    const untilQuiet = this.burst.grewAt + QUIET_MILLISECONDS - monotonicNow();
    return untilQuiet > 0 ? untilQuiet + 1 : TICK_MILLISECONDS.owed;
  }

  private async look(): Promise<"end" | undefined> {
    const { door, caller, courier, host } = this.options;
    const isSweep = monotonicNow() - this.sweptAt >= TICK_MILLISECONDS.idle;
    if (isSweep) {
      this.sweptAt = monotonicNow();
      await door.call(keepWatch, {});
    }
    const lookedAt = Date.now();
    const { session, waker_pid, transcript, is_due_reminder, position, now } = await door.call(ownSession, {}, caller);
    this.session = session;
    this.position = position;
    if (!session) return host === "server" ? undefined : "end";
    if (livenessOf(session.process, door.home.machine) === "dead" || courier.isFinished?.(session)) return "end";

    const isNew = waker_pid !== process.pid;
    if (isNew && host === "process" && this.hasRegistered) return "end";
    // A background hook only stands in for a server that was slow to start.
    if (isNew && host !== "process" && session.waker !== null && session.waker !== "rewake") return undefined;
    if ((isNew || isSweep) && (await this.checkBarrier(session)) === "gone") return "end";
    if (isNew) await this.report({ waker: { path: courier.path, process: thisProcess() } });
    this.hasRegistered = true;

    const observed = observe(session, transcript, now);
    if (observed) await this.report({ ...observed, at: lookedAt });
    const owedSeq = session.owed_seq ?? (is_due_reminder ? 0 : null);
    if (this.hasBurstEnded(owedSeq) && (await this.wake(session)) === "gone") return "end";
    return courier.isFinished?.(session) ? "end" : undefined;
  }

  private async checkBarrier(session: SessionView): Promise<"gone" | undefined> {
    const { door, caller, courier } = this.options;
    const found = await courier.barrier?.(session);
    if (found === "gone") {
      await door.call(leave, {}, caller);
      return found;
    }
    this.barrier = found;
    await this.report({ obstacle: found ?? null });
    return undefined;
  }

  private async report(activity: Report): Promise<void> {
    await this.options.door.call(ownSession, {}, { ...this.options.caller, activity });
  }

  private hasBurstEnded(owedSeq: number | null): boolean {
    const now = monotonicNow();
    if (owedSeq === null) this.burst = undefined;
    else if (owedSeq !== this.burst?.owedSeq)
      this.burst = { owedSeq, startedAt: this.burst?.startedAt ?? now, grewAt: now };
    return (
      !!this.burst &&
      (now - this.burst.grewAt >= QUIET_MILLISECONDS || now - this.burst.startedAt >= LONGEST_BURST_MILLISECONDS)
    );
  }

  private async wake(session: SessionView): Promise<"gone" | undefined> {
    const { door, caller, courier } = this.options;
    // Only a session that could be woken is worth a fresh look. `wake now` may pass even one that seems to be at work.
    const isClear = session.obstacle === null || session.obstacle === "input_not_empty";
    if (isClear && (await this.checkBarrier(session)) === "gone") return "gone";
    if (this.barrier === "no_terminal" || (isInTurn(session) && session.activity !== null && !session.is_requested))
      return undefined;

    const budget = loadSettings(door.home.path).settings["wake.budget"];
    const obstacle = this.barrier ?? (await courier.obstacle?.(session));
    const { wake } = await door.call(nextWake, { path: courier.path, budget, obstacle }, caller);
    if (!wake) return undefined;
    const report = await courier.deliver(wake, session).then(
      (outcome) => ({ outcome }),
      (error: Error) => ({
        outcome: "failed",
        cause: startOf(error.message.replace(/\p{Cc}+/gu, " ").trim(), LIMITS.subjectCharacters),
      }),
    );
    await door.call(reportWake, { upto_seq: wake.upto_seq, ...report }, caller);
    return undefined;
  }
}

/** Whether its hooks last said that a turn was under way, however long ago. */
function isInTurn(session: SessionView | null): session is SessionView & { activity: Belief["state"] } {
  return !!session && session.since !== null && [null, "busy", "asking"].includes(session.activity);
}

/** What the harness's own files say of that turn. `now` is the log's time, which in a shared log is the backend's. */
function observe(session: SessionView, transcript: string | null, now: number): Observation | undefined {
  if (!isInTurn(session)) return undefined;
  const since = Date.now() - (now - Date.parse(session.since ?? ""));
  return wakingOf(session.harness).observe?.({ state: session.activity, since, pid: session.process?.pid, transcript });
}
