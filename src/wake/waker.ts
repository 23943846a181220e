import type { Caller, Report } from "../bus/caller.js";
import type { Dispatcher } from "../bus/dispatcher.js";
import { recordFault } from "../bus/faults.js";
import { livenessOf, thisProcess } from "../bus/processes.js";
import { monotonicNow, sleep } from "../events/clock.js";
import { errorCode } from "../events/store-errors.js";
import type { Belief, Observation } from "../harnesses/harness.js";
import { LIMITS } from "../limits.js";
import type { WakerObstacle } from "../operations/context.js";
import { startOf } from "../operations/fit.js";
import { leave } from "../operations/sessions/leave.js";
import { nextWake } from "../operations/wake/next-wake.js";
import { ownSession } from "../operations/wake/own-session.js";
import { reportWake } from "../operations/wake/report-wake.js";
import type { SessionView } from "../operations/wake/session-view.js";
import { loadSettings } from "../settings.js";
import type { Courier } from "./courier.js";
import { OBSERVERS } from "./observe.js";

/** A wake waits until mail has stopped arriving, so that a burst costs one turn, but not for ever. */
const QUIET_MILLISECONDS = 300;
const LONGEST_BURST_MILLISECONDS = 10_000;
/** Activity is not in the log, so nothing rings when a session becomes idle. */
const TICK_MILLISECONDS = { owed: 200, inTurn: 500, idle: 2000 };
const PAUSE_MILLISECONDS = 100;

export interface WakerOptions {
  dispatcher: Dispatcher;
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
  private barrier: WakerObstacle | undefined;

  constructor(private readonly options: WakerOptions) {}

  async run(): Promise<void> {
    const { dispatcher, courier, signal } = this.options;
    const { store, home } = dispatcher.runtime;
    let isCutOff = false;
    while (!signal?.aborted) {
      try {
        const position = await store.read(() => store.log.head().seq);
        if ((await this.look()) === "end") return;
        isCutOff = false;
        // However busy the log is, a waker looks ten times a second at most.
        const nextLook = monotonicNow() + PAUSE_MILLISECONDS;
        await store.feed.next(position, this.untilNextLook(), signal);
        if (!signal?.aborted) await sleep(Math.max(0, nextLook - monotonicNow()));
      } catch (error) {
        // A store may be locked, and a laptop without its backend, for a while. What is owed is still owed afterwards.
        if (errorCode(error) !== "store_unavailable") throw error;
        if (!isCutOff && !store.isShared) recordFault(`waker ${courier.path}`, error, home.path);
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
    const { dispatcher, caller, courier, host } = this.options;
    const { runtime } = dispatcher;
    const isSweep = monotonicNow() - this.sweptAt >= TICK_MILLISECONDS.idle;
    if (isSweep) {
      this.sweptAt = monotonicNow();
      await runtime.settle();
    }
    const lookedAt = Date.now();
    const { session, waker_pid, transcript } = await dispatcher.call(ownSession, {}, caller);
    this.session = session;
    if (!session) return host === "server" ? undefined : "end";
    if (livenessOf(session.process, runtime.home.machine) === "dead" || courier.isFinished?.(session)) return "end";

    const isNew = waker_pid !== process.pid;
    if (isNew && host === "process" && this.hasRegistered) return "end";
    // A background hook only stands in for a server that was slow to start.
    if (isNew && host !== "process" && session.waker !== null && session.waker !== "rewake") return undefined;
    if ((isNew || isSweep) && (await this.checkBarrier(session)) === "gone") return "end";
    if (isNew) await this.report({ waker: { path: courier.path, process: thisProcess() } });
    this.hasRegistered = true;

    const observed = this.observe(session, transcript);
    if (observed) await this.report({ ...observed, at: lookedAt });
    if (this.hasBurstEnded(session) && (await this.wake(session)) === "gone") return "end";
    return courier.isFinished?.(session) ? "end" : undefined;
  }

  private observe(session: SessionView, transcript: string | null): Observation | undefined {
    if (!isInTurn(session)) return undefined;
    // In a shared log, times are the backend's.
    const age = this.options.dispatcher.runtime.store.now() - Date.parse(session.since ?? "");
    const belief = { state: session.activity, since: Date.now() - age, pid: session.process?.pid, transcript };
    return OBSERVERS[session.harness]?.(belief);
  }

  private async checkBarrier(session: SessionView): Promise<"gone" | undefined> {
    const { dispatcher, caller, courier } = this.options;
    const found = await courier.barrier?.(session);
    if (found === "gone") {
      await dispatcher.call(leave, {}, caller);
      return found;
    }
    this.barrier = found;
    await this.report({ obstacle: found ?? null });
    return undefined;
  }

  private async report(activity: Report): Promise<void> {
    await this.options.dispatcher.call(ownSession, {}, { ...this.options.caller, activity });
  }

  private hasBurstEnded({ owed_seq }: SessionView): boolean {
    const now = monotonicNow();
    if (owed_seq === null) this.burst = undefined;
    else if (owed_seq !== this.burst?.owedSeq)
      this.burst = { owedSeq: owed_seq, startedAt: this.burst?.startedAt ?? now, grewAt: now };
    return (
      !!this.burst &&
      (now - this.burst.grewAt >= QUIET_MILLISECONDS || now - this.burst.startedAt >= LONGEST_BURST_MILLISECONDS)
    );
  }

  private async wake(session: SessionView): Promise<"gone" | undefined> {
    const { dispatcher, caller, courier } = this.options;
    // Only a session that could be woken is worth a fresh look. `wake now` may pass even one that seems to be at work.
    const isClear = session.obstacle === null || session.obstacle === "input_not_empty";
    if (isClear && (await this.checkBarrier(session)) === "gone") return "gone";
    if (this.barrier === "no_terminal" || (isInTurn(session) && session.activity !== null && !session.is_requested))
      return undefined;

    const budget = loadSettings(dispatcher.runtime.home.path).settings["wake.budget"];
    const obstacle = this.barrier ?? (await courier.obstacle?.(session));
    const { wake } = await dispatcher.call(nextWake, { path: courier.path, budget, obstacle }, caller);
    if (!wake) return undefined;
    const report = await courier.deliver(wake, session).then(
      (outcome) => ({ outcome }),
      (error: Error) => ({
        outcome: "failed",
        cause: startOf(error.message.replace(/\p{Cc}+/gu, " ").trim(), LIMITS.subjectCharacters),
      }),
    );
    await dispatcher.call(reportWake, { upto_seq: wake.upto_seq, ...report }, caller);
    return undefined;
  }
}

/** Whether its hooks last said that a turn was under way, however long ago. */
function isInTurn(session: SessionView | null): session is SessionView & { activity: Belief["state"] } {
  return !!session && session.since !== null && [null, "busy", "asking"].includes(session.activity);
}
