import { setTimeout as sleep } from "node:timers/promises";
import type { Caller } from "../../bus/caller.js";
import { Dispatcher } from "../../bus/dispatcher.js";
import { recordFault } from "../../bus/faults.js";
import { homePath } from "../../bus/home-path.js";
import { runPostman } from "../../bus/postman.js";
import { HEARTBEAT_MILLISECONDS } from "../../bus/presence.js";
import { errorCode } from "../../events/store-errors.js";
import { type CallStamp, mcpCallers } from "../../harnesses/callers.js";
import { CLEAR_MILLISECONDS } from "../../harnesses/copilot/clear.js";
import { unread } from "../../operations/mail/unread.js";
import { leave } from "../../operations/sessions/leave.js";
import { ownSession } from "../../operations/wake/own-session.js";
import { VERSION } from "../../version.js";
import { socketCourier } from "../../wake/claude-code.js";
import type { Courier } from "../../wake/courier.js";
import { Waker } from "../../wake/waker.js";

const WAKER_RESTART_MILLISECONDS = 10_000;

/** What a server on standard input does for its harness's session, besides answering calls. */
export class StdioSession {
  private opened: Promise<Dispatcher> | undefined;
  private describe: ReturnType<typeof mcpCallers> | undefined;
  private readonly callers = new Set<Caller>();
  private readonly stopper = new AbortController();

  constructor(private readonly clientName: () => string) {}

  /** The session outlives a switch of the backend, and follows it. */
  async dispatcher(): Promise<Dispatcher> {
    this.opened ??= Dispatcher.open();
    const { opened } = this;
    const forget = (): void => {
      if (this.opened === opened) this.opened = undefined;
    };
    const dispatcher = await opened.catch((error) => {
      forget();
      throw error;
    });
    if (!dispatcher.runtime.isSwitched()) return dispatcher;
    forget();
    void dispatcher.close();
    return this.dispatcher();
  }

  caller(stamp: CallStamp = {}): Caller {
    this.describe ??= mcpCallers(this.clientName());
    const caller = this.describe(stamp);
    this.callers.add(caller);
    return { ...caller, activity: { server: VERSION } };
  }

  async begin(): Promise<void> {
    const caller = this.caller();
    const { harness, isHeadless } = caller.session ?? {};
    const { CLAUDE_CODE_MESSAGING_SOCKET: socket, CLAUDE_CODE_MESSAGING_TOKEN: token } = process.env;
    // The session's own server may post to its socket in any permission mode, and the token is never stored.
    if (harness === "claude-code" && socket && !isHeadless) void this.keepWaking(caller, socketCourier(socket, token));

    void runPostman(homePath(), async () => (await this.dispatcher()).runtime, this.stopper.signal);

    void this.keepBeating();

    // An agent can be written to before its model has called anything.
    const join = async (): Promise<unknown> => (await this.dispatcher()).call(unread, {}, caller);
    const isIdentifiedPerCall = harness === "codex" || harness === "opencode";
    if (caller.fixedName && !isIdentifiedPerCall) await join();
    // Copilot's hooks wait for the first prompt. Other sessions only learn which version serves them.
    const later =
      harness === "copilot" && !isHeadless ? join : async () => (await this.dispatcher()).call(ownSession, {}, caller);
    if (!isIdentifiedPerCall)
      sleep(CLEAR_MILLISECONDS, undefined, { signal: this.stopper.signal })
        .then(later)
        .catch(() => {});
  }

  /** Other machines cannot see this session's process, and go by its heartbeat, which any call gives. */
  private async keepBeating(): Promise<void> {
    const { signal } = this.stopper;
    while (await sleep(HEARTBEAT_MILLISECONDS, true, { signal }).catch(() => false)) {
      const dispatcher = await this.opened?.catch(() => undefined);
      if (!dispatcher?.runtime.store.isShared) continue;
      for (const caller of this.callers) await dispatcher.call(ownSession, {}, caller).catch(() => {});
    }
  }

  private async keepWaking(caller: Caller, courier: Courier): Promise<void> {
    const { signal } = this.stopper;
    while (!signal.aborted) {
      try {
        return await new Waker({ dispatcher: await this.dispatcher(), caller, courier, host: "server", signal }).run();
      } catch (error) {
        if (signal.aborted) return;
        // The status line and `doctor` say that this session needs a restart.
        if (errorCode(error) === "store_newer") return;
        if (errorCode(error) === "backend_switched") continue;
        recordFault("waker socket", error);
        await sleep(WAKER_RESTART_MILLISECONDS, undefined, { signal }).catch(() => {});
      }
    }
  }

  async end(): Promise<void> {
    this.stopper.abort();
    const dispatcher = await this.opened?.catch(() => undefined);
    if (!dispatcher) return;
    await new Promise(setImmediate);
    try {
      await dispatcher.drain();
      for (const caller of this.callers) await dispatcher.call(leave, { unless_hooked: true }, caller);
    } finally {
      await dispatcher.close();
    }
  }
}
