import type { Request, Response } from "express";
import type { Door, Principal } from "../../bus/door.js";
import { PostbookError } from "../../errors.js";
import type { AnyOperation, Fields } from "../../operations/operation.js";
import type { Visit } from "../hub/account-logs.js";
import type { Results } from "./results.js";

export const API = "/api/v1";

export type Role = Principal["role"];

/** One request that has been let in. */
export interface Exchange {
  request: Request;
  response: Response;
  /** To the log that the credential is for. */
  door: Door;
  /** A public route has neither. */
  principal: Principal;
  visit: Visit;
  serveEvents(): Promise<void>;
}

/** What both mounts a route and describes it. */
export interface Route {
  method: "get" | "post";
  /** Under `API`. A `:name` in it is that field of the input. */
  path: string;
  /** None means public. */
  roles: Role[];
  summary: string;
  /** The operation whose input it takes, and whose result it gives. */
  operation?: AnyOperation;
  /** Without one, what it takes. A POST takes other fields too. */
  input?: { properties: Fields; required?: string[] };
  /** Without one, what it gives: JSON, or text of one of these media types. By default any object. */
  result?: keyof Results | string[];
  isLocalOnly?: boolean | undefined;
  /** An account may use it after its trial or subscription has ended. */
  isFree?: boolean;
  /** Where that is not the usual limit. */
  bodyBytes?: number;
  /** What it returns is sent as JSON. Without a result, it has answered by itself. */
  handle(exchange: Exchange): object | undefined | Promise<object | undefined>;
}

export function inputOf(request: Request): Record<string, unknown> {
  const body = request.body ?? {};
  if (Array.isArray(body)) throw new PostbookError("invalid_input", "The body is a list.", "Send one JSON object.");
  const key = request.get("Idempotency-Key");
  return { ...request.query, ...body, ...request.params, ...(key !== undefined && { retry_key: key }) };
}

/** Aborts when the caller has gone. */
export function whileConnected(response: Response): AbortSignal {
  const stopper = new AbortController();
  response.on("close", () => stopper.abort());
  return stopper.signal;
}
