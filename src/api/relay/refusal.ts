import type { ErrorRequestHandler } from "express";
import { errorCode } from "../../errors.js";

export interface Fault {
  type: string;
  loc: string[];
  msg: string;
  /** The protocol has a place for the caller's value, which is not worth sending back. */
  input: null;
}

/** An answer other than success. The protocol fixes its status and shape, so it is no `PostbookError`. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly detail: string | Fault[],
  ) {
    super(`Refused with ${status}.`);
  }
}

export const answerRefusal: ErrorRequestHandler = (error, _request, response, _next) => {
  if (error instanceof Refusal) return void response.status(error.status).json({ detail: error.detail });
  if (error instanceof URIError) return void response.status(400).json({ detail: "The path cannot be decoded." });
  // Only the kind of failure, since a message may quote the request.
  process.stderr.write(`postbook: the relay failed to answer a request: ${errorCode(error) || error.name}\n`);
  response.status(500).type("text").send("The relay failed. Try again later.");
};
