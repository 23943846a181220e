import type { FromSchema, JSONSchema } from "json-schema-to-ts";
import type { Draft, LoggedEvent } from "../events/event.js";
import type { Place } from "../machine/place.js";
import type { Ledger } from "../store/ledger/ledger.js";
import type { Store } from "../store/store.js";
import type { DecisionContext, QueryContext } from "./context.js";
import type { Steps } from "./steps.js";

/** A JSON Schema, as far as Postbook's own code looks into one. */
export interface Field {
  type: string | readonly string[];
  description?: string;
  enum?: readonly string[];
  maxLength?: number;
  maxItems?: number;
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
 * - `store`: nobody is looked up. It is about the store as a whole, whose roster may be damaged, or passes the call on.
 */
export type Access = "named" | "anyone" | "director" | "session" | "store";

/** Besides the director, who may call over HTTP: the holder of a token, or a `reader` with none, where reading is open. */
export type Holder = "session" | "actor" | "account" | "reader";

export const TOOL_GROUPS = ["mail", "files", "board", "swarm", "sealed"] as const;

/** What makes an operation an MCP tool. */
export interface ToolUse {
  group: (typeof TOOL_GROUPS)[number];
  /** Its place in its group's list. Without one, it comes last. */
  order?: number;
  /**
   * Reading mail counts as `reads`: it changes nothing but the reader's own receipt. One that `runs` a process or
   * `calls` another host is never approved for the user.
   */
  effect: "reads" | "sets" | "sends" | "runs" | "calls";
  /** Fields that are accepted but not worth every model's attention. */
  unlisted?: string[];
}

/** What is done with a result before it is returned. */
interface Returning<Input, Result> {
  /** What a model needs of it. Every tool has this. */
  brief?(result: NoInfer<Result>, input: Input, context: QueryContext): object;
  /** Adds what only I/O can tell. A look at the past goes without. */
  complete?(result: NoInfer<Result>, context: TaskContext): Promise<NoInfer<Result>>;
  /** The messages that this result delivers, which `mark_read` then records. */
  delivers?(result: NoInfer<Result>, input: Input): number[];
}

interface Definition<Input> {
  name: string;
  /** What a model reads in the tool list, so every word costs in every session. */
  description: string;
  access: Access;
  /** Over HTTP, an operation is the director's alone unless it says otherwise. */
  openTo?: readonly Holder[];
  /** It starts a process or names a file, so over HTTP it is only for the server's own machine. */
  isLocalOnly?: boolean;
  tool?: ToolUse;
  fields: Fields;
  required?: readonly string[];
  /** `current` asks git again; `any` accepts what this process found earlier. */
  usesPlace?(input: Input): "current" | "any" | undefined;
  /** The paths and folders in the input that have to be looked up on the caller's machine. */
  surveys?(input: Input): { paths?: string[] | undefined; folders?: string[] | undefined; roles?: boolean };
  /** A look that a status line or a prompt may repeat, so it shows no activity and renews no reservation. */
  isPassive?: boolean;
  /** `machine` works without the backend, and `export` also for an account that a hub otherwise refuses. */
  reach?: "machine" | "export";
  /** Whether whatever is due, such as a session's death, has to be logged first. */
  settles?: boolean;
  /** I/O that has to come first, so that the log shows the present. A look at the past goes without. */
  prepare?(context: TaskContext): Promise<void>;
  /** Like a query, it goes without its writes while another process sits on the lock. */
  worksWhileLocked?: boolean;
}

/** A synchronous decision with no I/O: all of its events, or a refusal. */
export interface Command<Input, Result> extends Definition<Input>, Returning<Input, Result> {
  kind: "command";
  /** `earlier` has the events of the parts before this one. */
  decide(input: Input, context: DecisionContext, earlier?: LoggedEvent[]): Draft[];
  /** For work that grows with a mailbox. It is decided again, in another commit, for as long as a part is full. */
  parts?: { isFull(events: LoggedEvent[], input: Input): boolean; join(results: Result[]): Result };
  /** Built after the commit, and again for a retry from the same events. */
  result(events: LoggedEvent[], input: Input, context: QueryContext): Result;
  /** I/O that follows the commit, also an empty one, and whose outcome the result may show. What it gives is added to that. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most have nothing to add.
  afterCommit?(events: LoggedEvent[], input: Input, context: TaskContext): Promise<object | void> | undefined;
  /** Its result gets a new `token`, once, and its decision gets that token's hash. */
  mintsToken?: boolean;
  /** It is called often and mostly changes nothing, so the lock is taken only if a snapshot says so. */
  isMostlyIdle?: boolean;
  /** Whether the same input, sent again with no retry key, is a repeat of these events. */
  isRepeatOf?(events: LoggedEvent[], context: DecisionContext): boolean;
}

/** A read with no write lock: of one snapshot, or in steps where it can be long. */
export interface Query<Input, Result> extends Definition<Input>, Returning<Input, Result> {
  kind: "query";
  run(input: Input, context: QueryContext): Result | Steps<Result>;
}

/** What work with I/O is handed. */
export interface TaskContext {
  store: Store;
  home: string;
  /** This machine's id. */
  machine: string;
  ledger(): Promise<Ledger>;
  locate(folder: string, freshness: "current" | "any"): Promise<Place>;
  /** Brings this machine up to date with a shared log. */
  catchUp(): Promise<void>;
  query<Result>(work: (context: QueryContext) => Result): Promise<Result>;
  queryInSteps<Result>(work: (context: QueryContext) => Steps<Result>): Promise<Result>;
  /** Commits a decision as the caller, and then whatever that makes due. */
  apply<Input>(decision: Internal<Input>, input: Input): Promise<LoggedEvent[]>;
  /** Logs whatever has come due. */
  settle(): Promise<void>;
}

export interface Waiting<Result extends { timed_out: boolean }> {
  seconds: number;
  /** It runs again at each change, until `timed_out` is false or the time is up. */
  look(context: QueryContext): Result;
  /** The request or handoff that is waited for. It throws if waiting for that would close a cycle. */
  awaits(context: QueryContext): number | undefined;
}

export interface ActionContext extends TaskContext {
  /** The call is to change nothing: it is a GET, or a look at the past. */
  isLookOnly: boolean;
  /** A model is calling, and gets the brief form. */
  isBrief: boolean;
  /** Passes the call on to another operation, with its caller, `as`, `at` and retry key. */
  passOn<Input, Result>(operation: Operation<Input, Result>, input: Input): Promise<Result>;
  waitUntil<Result extends { timed_out: boolean }>(waiting: Waiting<Result>): Promise<Result>;
  /** It is aborted when the call is cancelled. */
  signal?: AbortSignal | undefined;
  /** Gets what a command of the director's prints, as it comes. */
  onOutput?: ((text: string) => void) | undefined;
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/** Work that does its own I/O, on the caller's machine. */
export interface Action<Input, Result> extends Definition<Input>, Returning<Input, Result> {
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

/** Work that Postbook's own processes ask for, as `system`. No caller can reach it, so it has no schema. */
export interface Task<Input, Result> {
  kind: "task";
  name: string;
  run(input: Input, context: TaskContext): Promise<Result>;
}

export function task<Input, Result>(name: string, run: Task<Input, Result>["run"]): Task<Input, Result> {
  return { kind: "task", name, run };
}

/** A decision that Postbook makes by itself, in the course of a call or as a task. */
export interface Internal<Input> extends Task<Input, LoggedEvent[]> {
  decide(input: Input, context: DecisionContext): Draft[];
}

export function internal<Input>(name: string, decide: Internal<Input>["decide"]): Internal<Input> {
  const decision: Internal<Input> = { kind: "task", name, decide, run: (input, { apply }) => apply(decision, input) };
  return decision;
}
