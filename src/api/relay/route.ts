import type { Request } from "express";
import type { BodyOf, Fields } from "./body.js";
import type { RATES } from "./limits.js";
import type { SlidingWindow } from "./sliding-window.js";
import type { RelayStore } from "./store.js";

export type RateName = keyof typeof RATES;

export interface Relay {
  domain: string;
  envelopeBytes: number;
  staleSeconds: number;
  store: RelayStore;
  windows: Record<RateName, SlidingWindow>;
}

/** One request, as a route sees it. */
export interface Call extends Relay {
  request: Request;
  /** Fractional Unix seconds. */
  now: number;
  /** Stands for the caller's IP address in rate limits. */
  client: string;
}

export interface Route<Shape extends Fields = Fields> {
  method: "get" | "post" | "delete";
  path: string;
  fields?: Shape;
  /** Its body may be larger by the size of an envelope. */
  takesEnvelope?: boolean;
  /** The limit for each IP address, which comes before every check but that of the fields. */
  rate?: RateName;
  status?: number;
  /** Synchronous, so that no other request gets between a check and the write that relies on it. */
  answer(call: Call, body: BodyOf<Shape>): object;
}

export function route<Shape extends Fields>(definition: Route<Shape>): Route {
  return definition;
}
