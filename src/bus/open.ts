import { PostbookError } from "../errors.js";
import type { LoggedEvent } from "../events/event.js";
import type { IdentityView } from "../operations/agents/identity-view.js";
import { register } from "../operations/agents/register.js";
import type { Envelope } from "../operations/input/schema.js";
import { requireProjection } from "../operations/log/replay.js";
import * as METHODS from "../operations/methods.js";
import type { AnyOperation, Operation } from "../operations/operation.js";
import type { ProjectionName } from "../projections/catalog.js";
import type { Caller } from "./caller.js";
import type { Door } from "./door.js";
import { openDoor } from "./open-door.js";

export interface OpenOptions {
  /** By default `POSTBOOK_HOME`, or else `~/.postbook`. */
  home?: string;
}

export interface PlaceOptions {
  /** The folder that the agent works in. */
  cwd?: string;
}

export interface MethodOptions {
  /** Ends a wait early. */
  signal?: AbortSignal;
}

type Method<Definition> =
  Definition extends Operation<infer Input, infer Result>
    ? Partial<Input> extends Input
      ? (input?: Input & Envelope, options?: MethodOptions) => Promise<Result>
      : (input: Input & Envelope, options?: MethodOptions) => Promise<Result>
    : never;

/** Every operation, as a method in camelCase. */
export type Client = { [Name in keyof typeof METHODS]: Method<(typeof METHODS)[Name]> };

/** An event that a projection has applied. It holds no prose. */
export type Change = LoggedEvent & { projection: ProjectionName };

export interface Bus extends Client {
  /** The same methods, called as an existing agent or as `director`. */
  as(name: string, options?: PlaceOptions): Client;
  /** Makes an agent, unless one has that name. */
  register(name: string, options?: PlaceOptions): Promise<IdentityView>;
  /** Reports each later change once and in order, whichever process made it. Returns the way to stop. */
  on(
    projection: ProjectionName,
    listener: (change: Change) => void,
    onError?: (error: PostbookError) => void,
  ): () => void;
  close(): Promise<void>;
}

export async function open({ home }: OpenOptions = {}): Promise<Bus> {
  return busOn(await openDoor({ home }));
}

export function busOn(door: Door): Bus {
  const fixedName = process.env.POSTBOOK_AGENT?.trim() || undefined;

  const client = (as: string | undefined, caller: Caller): Client => {
    const methods = Object.entries<AnyOperation>(METHODS).map(([name, operation]) => [
      name,
      (input?: object, { signal }: MethodOptions = {}) => door.call(operation, { as, ...input }, caller, { signal }),
    ]);
    return Object.fromEntries(methods) as Client;
  };

  return {
    ...client(undefined, { surface: "library", fixedName }),
    as: (name, { cwd } = {}) => client(name, { surface: "library", cwd }),
    register: (name, { cwd } = {}) => door.call(register, { name }, { surface: "library", cwd }),
    on(projection, listener, onError = (error) => process.emitWarning(error)) {
      const { apply } = requireProjection(projection);
      return door.changes.subscribe({
        after: door.changes.position(),
        onEvent: (event) => event.type in apply && listener({ ...event, projection }),
        onError: (error) => onError(PostbookError.from(error)),
      });
    },
    close: () => door.close(),
  };
}
