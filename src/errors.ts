export type ErrorCode =
  | "invalid_input"
  | "too_large"
  | "no_identity"
  | "unknown_agent"
  | "no_recipients"
  | "name_taken"
  | "not_found"
  | "unauthorized"
  | "payment_required"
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
  | "store_diverged"
  | "backend_switched"
  | "internal";

/** What a hub adds to `payment_required`. */
export interface ErrorDetails {
  reason?: "trial_expired" | "subscription_inactive";
  upgrade_url?: string | null;
}

export interface Failure {
  error: { code: ErrorCode; message: string; hint: string } & ErrorDetails;
}

/** The one error class. The message names the cause, and the hint names the next step. */
export class PostbookError extends Error {
  override readonly name = "PostbookError";
  readonly details: ErrorDetails;

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string,
    options?: ErrorOptions & { details?: ErrorDetails },
  ) {
    super(message, options);
    this.details = options?.details ?? {};
  }

  static from(cause: unknown): PostbookError {
    if (cause instanceof PostbookError) return cause;
    // Node asks for the current folder in many places, such as to resolve any relative path.
    if (errorCode(cause) === "ENOENT" && (cause as NodeJS.ErrnoException).syscall === "uv_cwd")
      return new PostbookError(
        "not_found",
        "This folder no longer exists.",
        "Go to another with `cd`, and try again.",
        { cause },
      );
    const message = cause instanceof Error ? cause.message : String(cause);
    const hint = "This is a fault in Postbook. Check the store with `postbook verify`, and report it.";
    return new PostbookError("internal", message, hint, { cause });
  }

  toJSON(): Failure {
    return { error: { code: this.code, message: this.message, hint: this.hint, ...this.details } };
  }
}

/** Quotes a caller's value in an error, cut short so that a huge one cannot flood the reader. */
export function quoted(value: string): string {
  return JSON.stringify(value.length > 80 ? `${value.slice(0, 80).toWellFormed()}…` : value);
}

export function errorCode(error: unknown): string {
  return String((error as { code?: unknown } | null)?.code ?? "");
}
