import type { ErrorRequestHandler } from "express";
import { type ErrorCode, PostbookError } from "../../errors.js";
import { LIMITS } from "../../limits.js";

export const STATUS: Record<ErrorCode, number> = {
  invalid_input: 400,
  no_identity: 401,
  unauthorized: 401,
  payment_required: 402,
  forbidden: 403,
  not_found: 404,
  unknown_agent: 404,
  name_taken: 409,
  key_conflict: 409,
  reserved: 409,
  version_conflict: 409,
  deadlock: 409,
  recipient_offline: 409,
  unmerged: 409,
  keys_changed: 409,
  too_large: 413,
  undeliverable: 422,
  no_recipients: 422,
  rate_limited: 429,
  internal: 500,
  store_damaged: 500,
  store_diverged: 500,
  relay_unavailable: 502,
  cancelled: 503,
  store_unavailable: 503,
  backend_switched: 503,
  store_newer: 503,
  store_outdated: 503,
};

/** Express and its body parser mark a caller's faults with a status. */
function translate(error: Error & { status?: number }): PostbookError {
  if (error instanceof PostbookError) return error;
  if (error.status === 413)
    return new PostbookError(
      "too_large",
      `The request is over the limit of ${LIMITS.httpBodyBytes} bytes.`,
      "Send less.",
    );
  if (error.status === undefined || error.status >= 500) return PostbookError.from(error);
  return new PostbookError(
    "invalid_input",
    `The request cannot be read: ${error.message}`,
    "Send one JSON object, in UTF-8.",
  );
}

export const answerFailure: ErrorRequestHandler = (error, _request, response, _next) => {
  // A stream that is cut short must not look as if it had ended.
  if (response.headersSent) return void response.destroy();
  const failure = translate(error);
  if (STATUS[failure.code] === 401) response.set("WWW-Authenticate", "Bearer");
  response.status(STATUS[failure.code]).json(failure);
};
