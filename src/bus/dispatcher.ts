import { PostbookError } from "../errors.js";
import type { Draft, LoggedEvent } from "../events/event.js";
import { sha256 } from "../events/hash.js";
import { checkFormat } from "../events/migrations.js";
import { newToken } from "../events/random.js";
import { fitResult } from "../operations/fit.js";
import { parseInput } from "../operations/input/parse.js";
import { markRead } from "../operations/mail/receipts.js";
import type { ActionContext, AnyOperation, Command, Operation, Query } from "../operations/operation.js";
import { mayUnblock } from "../operations/settle.js";
import * as inbox from "../projections/inbox.js";
import { SYSTEM_ACTOR } from "./actors.js";
import { admit } from "./admit.js";
import type { Caller } from "./caller.js";
import { fingerprintOf, type Retry } from "./retries.js";
import { Runtime, type RuntimeOptions, type Scope } from "./runtime.js";
import { scrub } from "./scrub.js";
import { waitUntil } from "./waiting.js";

export interface CallOptions extends Pick<ActionContext, "onProgress"> {
  signal?: AbortSignal | undefined;
  resultCharacters?: number;
  /** A query then marks nothing as read, and logs nothing that has come due. */
  isLookOnly?: boolean;
}

/** Runs operations for any surface: checks the input, finds the caller, and does what the operation's kind needs. */
export class Dispatcher {
  private readonly running = new Map<Promise<unknown>, AbortController | undefined>();
  private isClosed = false;

  private constructor(readonly runtime: Runtime) {}

  static async open(options: RuntimeOptions = {}): Promise<Dispatcher> {
    return new Dispatcher(await Runtime.open(options));
  }

  /** Rejects only with a `PostbookError`. */
  async call<Input, Result>(
    operation: Operation<Input, Result>,
    input: unknown,
    caller: Caller,
    options: CallOptions = {},
  ): Promise<Result> {
    if (this.isClosed) throw new PostbookError("store_unavailable", "This bus has been closed.", "Open a new one.");
    const stopper = operation.kind === "query" && operation.waitSeconds ? new AbortController() : undefined;
    const signal = stopper && options.signal ? AbortSignal.any([stopper.signal, options.signal]) : stopper?.signal;
    const done = this.run(operation, input, caller, { ...options, signal });
    this.running.set(done, stopper);
    try {
      return fitResult(await done, options.resultCharacters ?? Number.POSITIVE_INFINITY) as Result;
    } catch (error) {
      throw PostbookError.from(error);
    } finally {
      this.running.delete(done);
    }
  }

  private async run(asked: AnyOperation, raw: unknown, caller: Caller, options: CallOptions): Promise<object> {
    const { runtime } = this;
    const { as, retry_key, at, ...input } = parseInput(asked, raw);
    if (asked.reach !== "machine") await runtime.catchUp(asked.reach);
    const mayBeRefused = runtime.store.isShared && asked.reach !== undefined;
    const leavesNoTrace = at !== undefined || options.isLookOnly === true || mayBeRefused;
    const operation: AnyOperation = (asked.kind === "query" && !leavesNoTrace && asked.delegate?.(input)) || asked;
    const { connection } = runtime.store;
    const { onProgress } = options;
    if (operation.kind === "action" && operation.access === "store") {
      await connection.read(() => checkFormat(connection));
      return operation.run(input, { ...runtime.actionContext({ actor: SYSTEM_ACTOR }), onProgress });
    }

    if (!leavesNoTrace && (operation.settles || operation.settlesFor?.(input))) await runtime.settle();
    const admitted = await admit(runtime, {
      caller,
      as,
      access: operation.access,
      usesPlace: operation.usesPlace?.(input),
      surveys: operation.surveys?.(input),
      isPassive: operation.isPassive,
      leavesNoTrace,
    });
    const scope = { ...admitted, resultCharacters: options.resultCharacters };
    if (at !== undefined && operation.kind === "query") {
      return runtime.past.query(String(at), operation.name === "search", (past) =>
        operation.run(input, { ...runtime.queryContext(scope), ...past }),
      );
    }
    switch (operation.kind) {
      case "command":
        return operation.mintsToken
          ? this.runMinting(operation, input, scope, retry_key)
          : this.runCommand(operation, input, scope, retry_key);
      case "query":
        return options.signal
          ? this.runWait(operation, input, scope, options.signal)
          : this.runQuery(leavesNoTrace ? { ...operation, delivers: () => [] } : operation, input, scope);
      case "action":
        return operation.run(input, { ...runtime.actionContext(scope), onProgress });
    }
  }

  private async runCommand(
    command: Command<object, object>,
    input: object,
    scope: Scope,
    key: string | undefined,
  ): Promise<object> {
    const { runtime } = this;
    const decide = (now: number): Draft[] => {
      scope.checkCaller?.();
      return command.decide(input, runtime.decisionContext(scope, now));
    };
    const isIdle =
      command.isMostlyIdle &&
      key === undefined &&
      (await runtime.store.read(() => decide(runtime.store.now()))).length === 0;
    const { events, duplicate } = isIdle
      ? { events: [], duplicate: false }
      : await runtime.commit({
          actor: scope.actor.id,
          session: scope.actor.session,
          retry: this.retryOf(command, input, scope, key),
          decide,
        });
    if (command.erases) await scrub(runtime.store.connection);
    // The command is stored, so a failure here must not look like its own; a later call makes it up.
    if (mayUnblock(events)) await runtime.settle().catch(runtime.recordFault("settle"));
    await command.afterCommit?.(events, runtime.actionContext(scope))?.catch(runtime.recordFault(command.name));
    const result = await runtime.query(scope, (context) => command.result(events, input, context));
    return duplicate ? { ...result, duplicate } : result;
  }

  private async runMinting(
    command: Command<object, object>,
    input: object,
    scope: Scope,
    key: string | undefined,
  ): Promise<object> {
    const token = newToken();
    const result = await this.runCommand(command, input, { ...scope, tokenHash: sha256(token) }, key);
    return "duplicate" in result ? result : { ...result, token };
  }

  private retryOf(
    { name, isRepeatOf }: Command<object, object>,
    input: object,
    scope: Scope,
    key: string | undefined,
  ): Retry | undefined {
    if (key !== undefined) return { command: name, key, fingerprint: fingerprintOf(scope.actor.id, name, input) };
    // Models retry without a key. A program that sends the same thing twice means it.
    if (!isRepeatOf || scope.caller?.surface !== "mcp") return undefined;
    return {
      command: name,
      fingerprint: fingerprintOf(scope.actor.id, name, input),
      isRepeatOf: (events: LoggedEvent[]) =>
        isRepeatOf(events, this.runtime.decisionContext(scope, this.runtime.store.now())),
    };
  }

  private async runQuery(query: Query<object, object>, input: object, scope: Scope): Promise<object> {
    const { runtime } = this;
    const result = await runtime.query(scope, (context) => query.run(input, context));
    const delivered = query.delivers?.(result, input) ?? [];
    if (delivered.length === 0 || (await runtime.apply(markRead, delivered, scope)).length === 0) return result;
    return {
      ...result,
      unread: await runtime.query(scope, ({ tables, actor }) => inbox.unreadCount(tables, actor.id)),
    };
  }

  private async runWait(
    query: Query<object, { timed_out: boolean }>,
    input: object,
    scope: Scope,
    signal: AbortSignal,
  ): Promise<object> {
    const { runtime } = this;
    const seconds = query.waitSeconds?.(input) ?? 0;
    const [first, after] = await runtime.query(
      scope,
      (context) => [query.run(input, context), context.log.head().seq] as const,
    );
    if (!first.timed_out || seconds === 0) return first;

    const endWait = await runtime.presence.beginWait(scope.actor.id, seconds, () =>
      query.awaits?.(input, runtime.queryContext(scope)),
    );
    try {
      return await waitUntil({
        feed: runtime.store.feed,
        after,
        seconds,
        signal,
        look: () => runtime.query(scope, (context) => query.run(input, context)),
        isOver: ({ timed_out }) => !timed_out,
        tick: () => runtime.settle(),
        catchUp: () => runtime.catchUp(),
      });
    } finally {
      await endWait();
    }
  }

  /** Ends waits, and lets every other call finish. */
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
