import type { Caller } from "../bus/caller.js";
import type { Dispatcher } from "../bus/dispatcher.js";
import { livenessOf, thisProcess } from "../bus/processes.js";
import { monotonicNow, sleep } from "../events/clock.js";
import { errorCode } from "../events/store-errors.js";
import { LIMITS } from "../limits.js";
import { startOf } from "../operations/fit.js";
import { nextWake } from "../operations/wake/next-wake.js";
import { ownSession } from "../operations/wake/own-session.js";
import { reportWake } from "../operations/wake/report-wake.js";
import type { SessionView } from "../operations/wake/session-view.js";
import { loadSettings } from "../settings.js";
import type { Courier } from "./courier.js";

/** A wake waits until mail has stopped arriving, so that a burst costs one turn, but not for ever. */
const QUIET_MILLISECONDS = 500;
const LONGEST_BURST_MILLISECONDS = 10_000;
/** Activity is not in the log, so nothing rings when a session becomes idle. */
const OWED_TICK_MILLISECONDS = 250;
const IDLE_TICK_MILLISECONDS = 2000;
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
  private settledAt = 0;
  private sessionProcess: SessionView["process"] = null;

  constructor(private readonly options: WakerOptions) {}

  async run(): Promise<void> {
    const { dispatcher, signal } = this.options;
    const { store, home } = dispatcher.runtime;
    while (!signal?.aborted) {
      try {
        const position = await store.read(() => store.log.head().seq);
        if ((await this.look()) === "end") return;
        await store.feed.next(position, this.burst ? OWED_TICK_MILLISECONDS : IDLE_TICK_MILLISECONDS, signal);
      } catch (error) {
        // A laptop is often without its backend for a while, and what is owed is still owed afterwards.
        if (!store.isShared || errorCode(error) !== "store_unavailable") throw error;
        if (livenessOf(this.sessionProcess, home.machine) === "dead") return;
        await sleep(IDLE_TICK_MILLISECONDS);
      }
      // However busy the log is, a waker looks ten times a second at most.
      if (!signal?.aborted) await sleep(PAUSE_MILLISECONDS);
    }
  }

  private async look(): Promise<"end" | undefined> {
    const { dispatcher, caller, courier, host } = this.options;
    const { runtime } = dispatcher;
    if (monotonicNow() - this.settledAt >= IDLE_TICK_MILLISECONDS) {
      this.settledAt = monotonicNow();
      await runtime.settle();
    }
    const { session, waker_pid } = await dispatcher.call(ownSession, {}, caller);
    if (!session) return host === "server" ? undefined : "end";
    this.sessionProcess = session.process;
    if (livenessOf(session.process, runtime.home.machine) === "dead" || courier.isFinished?.(session)) return "end";

    if (waker_pid !== process.pid) {
      if (host === "process" && this.hasRegistered) return "end";
      if (host !== "process" && session.waker !== null) return undefined;
      await this.report({ waker: { path: courier.path, process: thisProcess() } });
      this.hasRegistered = true;
    }
    const state = courier.observe?.(session);
    if (state) await this.report({ state });
    if (this.hasBurstEnded(session) && session.activity !== "busy" && session.activity !== "asking")
      await this.wake(session);
    return courier.isFinished?.(session) ? "end" : undefined;
  }

  private async report(activity: NonNullable<Caller["activity"]>): Promise<void> {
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

  private async wake(session: SessionView): Promise<void> {
    const { dispatcher, caller, courier } = this.options;
    const budget = loadSettings(dispatcher.runtime.home.path).settings["wake.budget"];
    const { wake } = await dispatcher.call(
      nextWake,
      { path: courier.path, budget, obstacle: await courier.obstacle?.(session) },
      caller,
    );
    if (!wake) return;
    const report = await courier.deliver(wake.notice, session).then(
      (outcome) => ({ outcome }),
      (error: Error) => ({
        outcome: "failed",
        cause: startOf(error.message.replace(/\p{Cc}+/gu, " ").trim(), LIMITS.subjectCharacters),
      }),
    );
    await dispatcher.call(reportWake, { upto_seq: wake.upto_seq, ...report }, caller);
  }
}
