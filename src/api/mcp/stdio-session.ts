import { setTimeout as sleep } from "node:timers/promises";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { Caller } from "../../bus/caller.js";
import { Dispatcher } from "../../bus/dispatcher.js";
import { recordFault } from "../../bus/faults.js";
import { homePath } from "../../bus/home-path.js";
import { runPostman } from "../../bus/postman.js";
import { HEARTBEAT_MILLISECONDS } from "../../bus/presence.js";
import { PostbookError } from "../../errors.js";
import { errorCode } from "../../events/store-errors.js";
import { type CallStamp, mcpCallers } from "../../harnesses/callers.js";
import { KNOWN_HARNESSES } from "../../harnesses/catalog.js";
import { CLEAR_MILLISECONDS } from "../../harnesses/copilot/clear.js";
import { isSwitchedOff } from "../../harnesses/opt-out.js";
import { unread } from "../../operations/mail/unread.js";
import { leave } from "../../operations/sessions/leave.js";
import { ownSession } from "../../operations/wake/own-session.js";
import { VERSION } from "../../version.js";
import { socketCourier } from "../../wake/claude-code.js";
import type { Courier } from "../../wake/courier.js";
import { Waker } from "../../wake/waker.js";
import { type Project, projectOf, startingProject } from "./project.js";

const WAKER_RESTART_MILLISECONDS = 10_000;

/** What a server on standard input does for its harness's session, besides answering calls. */
export class StdioSession {
  private opened: Promise<Dispatcher> | undefined;
  private describe: ReturnType<typeof mcpCallers> | undefined;
  private readonly callers = new Set<Caller>();
  private readonly stopper = new AbortController();

  private project: Promise<Project> = Promise.resolve(startingProject());

  constructor(private readonly server: () => Server) {}

  /** A harness with hooks says where it is through those. Any other client is asked. */
  findProject(): void {
    const hasHooks = KNOWN_HARNESSES.some(
      ({ name, readHook }) => readHook && name === this.described().session?.harness,
    );
    if (!hasHooks) this.project = projectOf(this.server());
  }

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

  async caller(stamp: CallStamp = {}): Promise<Caller> {
    const project = await this.project;
    if (project.cwd !== process.cwd() && isSwitchedOff(project.cwd))
      throw new PostbookError("forbidden", `Postbook is switched off in ${project.cwd}.`, "Carry on without it.");
    return { ...this.described(stamp), ...project };
  }

  private described(stamp: CallStamp = {}): Caller {
    this.describe ??= mcpCallers(this.server().getClientVersion()?.name ?? "");
    const caller = this.describe(stamp);
    this.callers.add(caller);
    return { ...caller, activity: { server: VERSION } };
  }

  async begin(): Promise<void> {
    const caller = this.described();
    const { harness, isHeadless } = caller.session ?? {};
    const { CLAUDE_CODE_MESSAGING_SOCKET: socket, CLAUDE_CODE_MESSAGING_TOKEN: token } = process.env;
    // The session's own server may post to its socket in any permission mode, and the token is never stored.
    if (harness === "claude-code" && socket && !isHeadless) void this.keepWaking(caller, socketCourier(socket, token));

    void runPostman(homePath(), async () => (await this.dispatcher()).runtime, this.stopper.signal);

    void this.keepBeating();

    // An agent can be written to before its model has called anything.
    const join = async (): Promise<unknown> => (await this.dispatcher()).call(unread, {}, await this.caller());
    const isIdentifiedPerCall = harness === "codex" || harness === "opencode";
    // A client names its roots only once it has had the server's answer.
    const hasPlace = startingProject().project !== "unknown" || !this.server().getClientCapabilities()?.roots;
    if (caller.fixedName && !isIdentifiedPerCall && hasPlace) await join();
    // Copilot's hooks wait for the first prompt. Other sessions only learn which version serves them.
    const later =
      (harness === "copilot" && !isHeadless) || (caller.fixedName && !hasPlace)
        ? join
        : async () => (await this.dispatcher()).call(ownSession, {}, caller);
    if (!isIdentifiedPerCall)
      sleep(CLEAR_MILLISECONDS, undefined, { signal: this.stopper.signal })
        .then(later)
        .catch((error) => this.noteFault("mcp", error));
  }

  /** Other machines cannot see this session's process, and go by its heartbeat, which any call gives. */
  private async keepBeating(): Promise<void> {
    const { signal } = this.stopper;
    while (await sleep(HEARTBEAT_MILLISECONDS, true, { signal }).catch(() => false)) {
      const dispatcher = await this.opened?.catch(() => undefined);
      if (!dispatcher?.runtime.store.isShared) continue;
      for (const caller of this.callers)
        await dispatcher.call(ownSession, {}, caller).catch((error) => this.noteFault("heartbeat", error));
    }
  }

  /** The next call tells the model of a refusal or of a lost backend. Nothing else would show any other fault. */
  private noteFault(source: string, error: unknown): void {
    const isShown = /^(no_identity|forbidden|store_unavailable|store_newer|backend_switched)$/.test(errorCode(error));
    if (!this.stopper.signal.aborted && !isShown) recordFault(source, error);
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
