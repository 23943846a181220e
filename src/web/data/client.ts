import type { Client } from "../../bus/open.js";
import { access, directorKey, forgetKey } from "./access.js";

export type Method = keyof Client;
export type InputOf<Name extends Method> = NonNullable<Parameters<Client[Name]>[0]>;
export type ResultOf<Name extends Method> = Awaited<ReturnType<Client[Name]>>;

/** In place of the server's, which may tell a program what to send. */
const HINTS: Record<string, string | undefined> = { version_conflict: "Look at it again, and then decide." };

export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }

  static from(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    return new Refusal("unreachable", "The server does not answer.", "Check that `postbook serve` is running.");
  }
}

export interface RequestOptions {
  body?: object;
  signal?: AbortSignal;
  /** Makes it safe to send again after a lost answer. */
  retryKey?: string;
  /** Another than the stored one. */
  key?: string | null;
}

export async function request(path: string, options: RequestOptions = {}): Promise<Response> {
  const { body, signal, retryKey, key = directorKey() } = options;
  const response = await fetch(`api/v1/${path}`, {
    method: body ? "POST" : "GET",
    headers: {
      ...(key && { Authorization: `Bearer ${key}` }),
      ...(body && { "Content-Type": "application/json" }),
      ...(retryKey && { "Idempotency-Key": retryKey }),
    },
    body: body && JSON.stringify(body),
    signal,
  });
  if (response.ok) return response;
  // A late refusal of an earlier key says nothing about the present one.
  if (response.status === 401 && access.value === "keyed" && key === directorKey()) forgetKey("refused");
  const { error } = await response.json();
  throw new Refusal(error.code, error.message, HINTS[error.code] ?? error.hint);
}

export async function json<Result>(path: string, options?: RequestOptions): Promise<Result> {
  return (await request(path, options)).json();
}

/** Calls an operation as the director. */
export function call<Name extends Method>(
  method: Name,
  input: InputOf<Name>,
  options?: Omit<RequestOptions, "body">,
): Promise<ResultOf<Name>> {
  const path = method.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return json(path, { ...options, body: input });
}
