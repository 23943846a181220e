export type ErrorCode =
  | "invalid_input"
  | "too_large"
  | "no_identity"
  | "unknown_agent"
  | "no_recipients"
  | "name_taken"
  | "not_found"
  | "unauthorized"
  | "forbidden"
  | "rate_limited"
  | "key_conflict"
  | "reserved"
  | "version_conflict"
  | "deadlock"
  | "recipient_offline"
  | "unmerged"
  | "keys_changed"
  | "undeliverable"
  | "relay_unavailable"
  | "cancelled"
  | "store_unavailable"
  | "store_newer"
  | "store_outdated"
  | "store_damaged"
  | "internal";

export interface Failure {
  error: { code: ErrorCode; message: string; hint: string };
}

/** The one error class. The message names the cause, and the hint names the next step. */
export class PostbookError extends Error {
  override readonly name = "PostbookError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  static from(cause: unknown): PostbookError {
    if (cause instanceof PostbookError) return cause;
    const message = cause instanceof Error ? cause.message : String(cause);
    const hint = "This is a fault in Postbook. Check the store with `postbook verify`, and report it.";
    return new PostbookError("internal", message, hint, { cause });
  }

  toJSON(): Failure {
    return { error: { code: this.code, message: this.message, hint: this.hint } };
  }
}

/** Quotes a caller's value in an error, cut short so that a huge one cannot flood the reader. */
export function quoted(value: string): string {
  return JSON.stringify(value.length > 80 ? `${value.slice(0, 80).toWellFormed()}…` : value);
}
