import type { FromSchema, JSONSchema } from "json-schema-to-ts";
import type { ChainCheck } from "../events/chain.js";
import type { Connection } from "../events/connection.js";
import type { Draft, LoggedEvent } from "../events/event.js";
import type { LogReader } from "../events/log.js";
import type { DecisionContext, QueryContext } from "./context.js";

/** A JSON Schema, as far as Postbook's own code looks into one. */
export interface Field {
  type: string | readonly string[];
  description?: string;
  enum?: readonly string[];
  items?: Field;
  properties?: Fields;
  [keyword: string]: unknown;
}
export type Fields = Record<string, Field>;

type ValueOf<Schema> = Schema extends JSONSchema ? FromSchema<Schema> : never;

export type InputOf<F extends Fields, Required extends keyof F> = {
  [Name in Required]: ValueOf<F[Name]>;
} & { [Name in Exclude<keyof F, Required>]?: ValueOf<F[Name]> };

/**
 * - `named`: an agent or the director; a caller without a name is refused.
 * - `anyone`: outside any session, a caller without a name is the director.
 * - `director`: only from outside any session.
 * - `session`: about the caller's session itself, so no automatic agent is made first.
 * - `store`: about the store as a whole. Nobody is looked up, since the roster may be what is damaged.
 */
export type Access = "named" | "anyone" | "director" | "session" | "store";

interface Definition<Input> {
  name: string;
  /** What a model reads in the tool list, so every word costs in every session. */
  description: string;
  access: Access;
  fields: Fields;
  required?: readonly string[];
  /** `current` asks git again; `any` accepts what this process found earlier. */
  usesPlace?(input: Input): "current" | "any" | undefined;
  /** The paths and folders in the input that have to be looked up on the caller's machine. */
  surveys?(input: Input): { paths?: string[] | undefined; folders?: string[] | undefined; roles?: boolean };
  /** A look that a status line or a prompt may repeat, so it shows no activity and renews no lease. */
  isPassive?: boolean;
  /** `machine` works without the backend, and `export` also for an account that a hub otherwise refuses. */
  reach?: "machine" | "export";
  /** Whether whatever is due, such as a session's death, has to be logged first. */
  settles?: boolean;
  settlesFor?(input: Input): boolean;
}

/** A synchronous decision with no I/O: all of its events, or a refusal. */
export interface Command<Input, Result> extends Definition<Input> {
  kind: "command";
  decide(input: Input, context: DecisionContext): Draft[];
  /** Built after the commit, and again for a retry from the same events. */
  result(events: LoggedEvent[], input: Input, context: QueryContext): Result;
  /** I/O that follows the commit, and whose outcome the result may show. */
  afterCommit?(events: LoggedEvent[], context: ActionContext): Promise<void> | undefined;
  /** Once it has been committed, the store's files are scrubbed. */
  erases?: boolean;
  /** Its result gets a new `token`, once, and its decision gets that token's hash. */
  mintsToken?: boolean;
  /** It is called often and mostly changes nothing, so the lock is taken only if a snapshot says so. */
  isMostlyIdle?: boolean;
  /** Whether the same input, sent again with no retry key, is a repeat of these events. */
  isRepeatOf?(events: LoggedEvent[], context: DecisionContext): boolean;
}

/** A read of one snapshot, with no write lock. */
export interface Query<Input, Result> extends Definition<Input> {
  kind: "query";
  run(input: Input, context: QueryContext): Result;
  /** The messages that this result delivers, which `mark_read` then records. */
  delivers?(result: Result, input: Input): number[];
  /** Makes it a wait: it runs again at each change, until `timed_out` is false or the time is up. */
  waitSeconds?(input: Input): number;
  /** The request or handoff that a wait is for. It throws if waiting for that would close a cycle. */
  awaits?(input: Input, context: QueryContext): number | undefined;
  /** A command that takes this input over. */
  delegate?(input: Input): Command<never, Result> | undefined;
}

export interface ActionContext {
  connection: Connection;
  log: LogReader;
  home: string;
  /** Where `log` is only a copy, this runs the check on the backend's. */
  checkBackend: ((check: ChainCheck) => Promise<void>) | undefined;
  query<Result>(work: (context: QueryContext) => Result): Promise<Result>;
  /** Commits a decision as the caller, and then whatever that makes due. */
  apply<Input>(decision: Internal<Input>, input: Input): Promise<LoggedEvent[]>;
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/** Work that does its own I/O, on the caller's machine. */
export interface Action<Input, Result> extends Definition<Input> {
  kind: "action";
  run(input: Input, context: ActionContext): Promise<Result>;
}

export type Operation<Input = never, Result = object> =
  Command<Input, Result> | Query<Input, Result> | Action<Input, Result>;

// biome-ignore lint/suspicious/noExplicitAny: a catalog holds operations of every input and result.
export type AnyOperation = Operation<any, any>;

type Spec<Kind, F extends Fields, Required extends keyof F> = Omit<Kind, "kind" | "fields" | "required"> & {
  fields: F;
  required?: readonly (Required & string)[];
};

export function command<const F extends Fields, Result, const Required extends keyof F = never>(
  spec: Spec<Command<InputOf<F, NoInfer<Required>>, Result>, F, Required>,
): Command<InputOf<F, Required>, Result> {
  return { kind: "command", ...spec };
}

export function query<const F extends Fields, Result, const Required extends keyof F = never>(
  spec: Spec<Query<InputOf<F, NoInfer<Required>>, Result>, F, Required>,
): Query<InputOf<F, Required>, Result> {
  return { kind: "query", ...spec };
}

export function action<const F extends Fields, Result, const Required extends keyof F = never>(
  spec: Spec<Action<InputOf<F, NoInfer<Required>>, Result>, F, Required>,
): Action<InputOf<F, Required>, Result> {
  return { kind: "action", ...spec };
}

/** A decision that the bus makes by itself. No caller can reach it, so it has no schema and no result. */
export interface Internal<Input> {
  name: string;
  decide(input: Input, context: DecisionContext): Draft[];
}

export function internal<Input>(name: string, decide: Internal<Input>["decide"]): Internal<Input> {
  return { name, decide };
}
