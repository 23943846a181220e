import type { Feed } from "../events/feed.js";
import type { Home } from "../machine/home.js";
import type { Actor } from "../operations/context.js";
import type { ActionContext, Holder, Operation, Task } from "../operations/operation.js";
import type { Caller } from "./caller.js";

export interface CallOptions extends Pick<ActionContext, "signal" | "onOutput" | "onProgress"> {
  resultCharacters?: number;
  isBrief?: boolean | undefined;
  /** A query then marks nothing as read, and logs nothing that has come due. */
  isLookOnly?: boolean;
}

/** Who has shown a credential. */
export interface Principal {
  role: "director" | Holder;
  actor: Actor;
}

export interface Changes extends Pick<Feed, "next" | "subscribe"> {
  /** Where the log ends now. */
  position(): number;
}

/** All that anything outside the bus gets of an open store. Whatever else it needs is an operation or a task. */
export interface Door {
  readonly home: Home;
  /** Whether the log lives on a hub or in PostgreSQL. */
  readonly isShared: boolean;
  readonly changes: Changes;
  /** Rejects only with a `PostbookError`. */
  call<Input, Result>(
    operation: Operation<Input, Result>,
    input: unknown,
    caller: Caller,
    options?: CallOptions,
  ): Promise<Result>;
  call<Input, Result>(task: Task<Input, Result>, input: Input): Promise<Result>;
  /** Undefined unless this is the director key, or the valid token of a session or an actor. */
  authenticate(secret: string): Promise<Principal | undefined>;
  /** Whether the home has been given another backend or another file since, so that this door leads nowhere. */
  isSwitched(): boolean;
  /** Ends waits, and lets every other call finish. */
  drain(): Promise<void>;
  close(): Promise<void>;
}
