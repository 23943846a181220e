import { PostbookError } from "../errors.js";
import { checkFormat } from "../events/migrations.js";
import type { Home } from "../machine/home.js";
import { unsupportedPlatform } from "../machine/platform.js";
import { fitResult } from "../operations/fit.js";
import { parseInput } from "../operations/input/parse.js";
import type { Envelope } from "../operations/input/schema.js";
import type { ActionContext, AnyOperation, Operation, Task } from "../operations/operation.js";
import { storeIsReplaced } from "../store-errors.js";
import { admit } from "./admit.js";
import { principalOf } from "./authenticate.js";
import type { Caller } from "./caller.js";
import { SYSTEM_ACTOR } from "./caller.js";
import type { CallOptions, Changes, Door, Principal } from "./door.js";
import { finish } from "./finish.js";
import { readInSteps } from "./read-in-steps.js";
import { runParts } from "./run-parts.js";
import { type Admitted, Runtime, type RuntimeOptions } from "./runtime.js";
import { waitUntil } from "./waiting.js";

/** One call, with its input checked. */
interface Call extends Envelope, CallOptions {
  caller: Caller;
}

/** Runs operations for any surface: checks the input, finds the caller, and does what the operation's kind needs. */
export class Dispatcher implements Door {
  readonly home: Home;
  readonly isShared: boolean;
  readonly changes: Changes;
  private readonly running = new Map<Promise<unknown>, AbortController | undefined>();
  private isClosed = false;

  private constructor(private readonly runtime: Runtime) {
    const { feed, log, isShared } = runtime.store;
    this.home = runtime.home;
    this.isShared = isShared;
    this.changes = { next: feed.next.bind(feed), subscribe: feed.subscribe.bind(feed), position: () => log.head().seq };
  }

  static async open(options: RuntimeOptions = {}): Promise<Dispatcher> {
    const refusal = unsupportedPlatform();
    if (refusal) throw refusal;
    return new Dispatcher(await Runtime.open(options));
  }

  async call<Input, Result>(
    operation: Operation<Input, Result> | Task<Input, Result>,
    raw: unknown,
    caller?: Caller,
    options: CallOptions = {},
  ): Promise<Result> {
    if (this.isClosed) throw new PostbookError("store_unavailable", "This bus has been closed.", "Open a new one.");
    if (operation.kind === "task")
      return operation.run(raw as Input, this.runtime.taskContext({ actor: SYSTEM_ACTOR }));
    // Only an action can wait.
    const stopper = operation.kind === "action" ? new AbortController() : undefined;
    const signal = stopper && options.signal ? AbortSignal.any([stopper.signal, options.signal]) : stopper?.signal;
    const done = this.accept(operation, raw, { ...options, signal, caller: caller as Caller });
    this.running.set(done, stopper);
    try {
      return fitResult(await done, options.resultCharacters ?? Number.POSITIVE_INFINITY) as Result;
    } catch (error) {
      throw PostbookError.from(error);
    } finally {
      this.running.delete(done);
    }
  }

  private async accept(operation: AnyOperation, raw: unknown, call: Call): Promise<object> {
    const { runtime } = this;
    const { as, retry_key, at, ...input } = parseInput(operation, raw);
    if (operation.reach !== "machine") await runtime.catchUp(operation.reach);
    else if (runtime.store.isReplaced()) throw storeIsReplaced(this.home.store);
    const mayBeRefused = runtime.store.isShared && operation.reach !== undefined;
    const isLookOnly = at !== undefined || call.isLookOnly === true || mayBeRefused;
    return this.run(operation, input, { ...call, as, retry_key, at, isLookOnly });
  }

  private async run(operation: AnyOperation, input: object, call: Call): Promise<object> {
    const { runtime } = this;
    const { caller, as, at, isLookOnly, resultCharacters } = call;
    if (operation.kind === "action" && operation.access === "store") {
      const { connection } = runtime.store;
      await connection.read(() => checkFormat(connection));
      const admitted = { actor: SYSTEM_ACTOR };
      const result = await operation.run(input, this.actionContext(admitted, call));
      return finish(runtime, operation, { input, result, admitted }, call);
    }

    const patience = operation.kind === "query" || operation.worksWhileLocked ? {} : undefined;
    if (!isLookOnly && operation.settles) await runtime.settle(patience);
    const found = await admit(runtime, {
      caller,
      as,
      access: operation.access,
      usesPlace: operation.usesPlace?.(input),
      surveys: operation.surveys?.(input),
      isPassive: operation.isPassive,
      leavesNoTrace: isLookOnly,
      patience,
    });
    const admitted = { ...found, resultCharacters };
    if (operation.prepare && at === undefined)
      await operation.prepare(runtime.taskContext({ actor: SYSTEM_ACTOR, patience }));
    const result = await this.perform(operation, input, admitted, call);
    return finish(runtime, operation, { input, result, admitted }, call);
  }

  private perform(operation: AnyOperation, input: object, admitted: Admitted, call: Call): Promise<object> {
    const { runtime } = this;
    switch (operation.kind) {
      case "command":
        return runParts(runtime, operation, input, admitted, call.retry_key);
      case "query":
        if (call.at === undefined)
          return readInSteps(runtime.store, () => operation.run(input, runtime.queryContext(admitted)));
        return runtime.past.query(String(call.at), (past) =>
          operation.run(input, { ...runtime.queryContext(admitted), ...past }),
        );
      case "action":
        return operation.run(input, this.actionContext(admitted, call));
    }
  }

  private actionContext(admitted: Admitted, call: Call): ActionContext {
    return {
      ...this.runtime.taskContext(admitted),
      isLookOnly: call.isLookOnly ?? false,
      isBrief: call.isBrief ?? false,
      signal: call.signal,
      onOutput: call.onOutput,
      onProgress: call.onProgress,
      passOn: (operation, input) => this.run(operation, input as object, { ...call, isBrief: false }) as Promise<never>,
      waitUntil: (waiting) => waitUntil(this.runtime, admitted, waiting, call.signal as AbortSignal),
    };
  }

  authenticate(secret: string): Promise<Principal | undefined> {
    return principalOf(secret, this.runtime);
  }

  isSwitched(): boolean {
    return this.runtime.isSwitched();
  }

  async drain(): Promise<void> {
    for (const stopper of this.running.values()) stopper?.abort();
    await Promise.allSettled(this.running.keys());
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    await this.drain();
    await this.runtime.close();
  }
}
