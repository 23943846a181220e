import { setTimeout as sleep } from "node:timers/promises";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { Caller } from "../../bus/caller.js";
import { PostbookError } from "../../errors.js";
import { type CallStamp, mcpCallers } from "../../harnesses/callers.js";
import { KNOWN_HARNESSES, wakingOf } from "../../harnesses/catalog.js";
import type { Harness } from "../../harnesses/harness.js";
import { recordFault } from "../../machine/faults.js";
import { isSwitchedOff } from "../../machine/opt-out.js";
import { homePath } from "../../machine/paths.js";
import { handOverWatching } from "../../operations/changes/keep-up.js";
import { keepWatch } from "../../operations/director/keep-watch.js";
import { unread } from "../../operations/mail/unread.js";
import { leave } from "../../operations/sessions/leave.js";
import { ownSession } from "../../operations/wake/own-session.js";
import { VERSION } from "../../version.js";
import { keepWatchingChanges } from "../../wake/watch-changes.js";
import { runPostman } from "../postman.js";
import { keepBeating, keepWaking, keepWatching, noteFault } from "./background.js";
import { LastingDoor } from "./lasting-door.js";
import { type Project, projectOf, startingProject } from "./project.js";

/** By then a hook has registered the session, or its client has named its roots. */
const SETTLING_MILLISECONDS = 2000;

/** Whose server this is, from its client's first message to its last. */
export class StdioSession {
  readonly door = new LastingDoor();
  private describe: ReturnType<typeof mcpCallers> | undefined;
  private project: Promise<Project> = Promise.resolve(startingProject());
  private readonly callers = new Set<Caller>();
  private readonly stopper = new AbortController();

  constructor(private readonly server: () => Server) {}

  private harness(): Harness | undefined {
    const { session } = this.described();
    return KNOWN_HARNESSES.find(({ name }) => name === session?.harness);
  }

  /** A harness with hooks says where it is through those. Any other client is asked. */
  findProject(): void {
    if (!this.harness()?.readHook) this.project = projectOf(this.server());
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
    const { door, callers } = this;
    const { signal } = this.stopper;
    const caller = this.described();
    const courier = !caller.session?.isHeadless && wakingOf(caller.session?.harness).inServer?.();
    if (courier) void keepWaking(door, caller, courier, signal);
    else void keepWatching(door, signal);
    void runPostman(homePath(), () => door.open(), signal);
    void keepWatchingChanges({ door: () => door.ifOpen(), signal });
    void keepBeating(door, callers, signal);
    if (!this.harness()?.isIdentifiedPerCall) await this.announce(caller);
  }

  /** An agent can be written to before its model has called anything. A session that does not join says which version serves it. */
  private async announce(caller: Caller): Promise<void> {
    const { signal } = this.stopper;
    const join = async (): Promise<unknown> => (await this.door.open()).call(unread, {}, await this.caller());
    const look = async (): Promise<unknown> => (await this.door.open()).call(ownSession, {}, caller);
    // A client names its roots only once it has had the server's answer.
    const hasPlace = startingProject().project !== "unknown" || !this.server().getClientCapabilities()?.roots;
    if (caller.fixedName && hasPlace) await join();
    const delay = caller.session?.isHeadless ? undefined : this.harness()?.joinsAfterMilliseconds;
    sleep(delay ?? SETTLING_MILLISECONDS, undefined, { signal })
      .then(delay !== undefined || (caller.fixedName && !hasPlace) ? join : look)
      .catch((error) => noteFault("mcp", error, signal));
  }

  async end(): Promise<void> {
    this.stopper.abort();
    const door = await this.door.ifOpen();
    if (!door) return;
    await new Promise(setImmediate);
    try {
      await door.drain();
      for (const caller of this.callers) await door.call(leave, { unless_hooked: true }, caller);
      // This may have been the last process that could tell of the work which its session leaves.
      await door.call(keepWatch, { isLast: true });
      await door.call(handOverWatching, undefined).catch((error) => recordFault("changes", error));
    } finally {
      await door.close();
    }
  }
}
