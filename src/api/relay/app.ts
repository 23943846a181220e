import express, { type Express, type RequestHandler } from "express";
import helmet from "helmet";
import { PostbookError, quoted } from "../../errors.js";
import { about, health } from "./about.js";
import { bodyReader } from "./body.js";
import { spend } from "./checks.js";
import { clientNamer } from "./clients.js";
import { answerChallenge, heartbeat, lookUpEndpoint, registerEndpoint } from "./directory.js";
import { RELAY_LIMITS } from "./limits.js";
import { ackMail, fetchMail, postMail } from "./mail.js";
import { claimName, lookUpName, removeName } from "./names.js";
import { answerRefusal, Refusal } from "./refusal.js";
import type { Relay, Route } from "./route.js";

export const ROUTES = [
  ...[about, health],
  ...[claimName, lookUpName, removeName],
  ...[postMail, fetchMail, ackMail],
  ...[registerEndpoint, answerChallenge, heartbeat, lookUpEndpoint],
];

export interface AppOptions {
  /** Milliseconds, as from `Date.now`. */
  clock: () => number;
  /** The addresses and networks whose word on a caller's IP address is taken. */
  trustProxy?: string;
  /** Where they put that address, if not in X-Forwarded-For. */
  ipHeader?: string;
}

function bareApp(trustProxy: string | undefined): Express {
  const app = express().enable("strict routing").enable("case sensitive routing").disable("etag");
  try {
    return app.set("trust proxy", trustProxy ?? false);
  } catch {
    throw new PostbookError(
      "invalid_input",
      `${quoted(trustProxy ?? "")} does not name a proxy.`,
      "Give --trust-proxy IP addresses or networks, with commas between, or the word loopback.",
    );
  }
}

export function createRelayApp(relay: Relay, { clock, trustProxy, ipHeader }: AppOptions): Express {
  const clientOf = clientNamer(ipHeader);

  function handlerOf({ fields, takesEnvelope, rate, status = 200, answer }: Route): RequestHandler {
    const limitBytes = RELAY_LIMITS.bodyBytes + (takesEnvelope ? relay.envelopeBytes : 0);
    const read = fields && bodyReader(fields, limitBytes);
    return async (request, response) => {
      // Named first, since a socket that closes early forgets its peer.
      const client = clientOf(request);
      const body = read ? await read(request, response) : {};
      const call = { ...relay, request, client, now: clock() / 1000 };
      if (rate) spend(call, rate, client);
      if (!body) throw new Refusal(413, `The request is over the limit of ${limitBytes} bytes.`);
      relay.store.sweep(call.now);
      const result = answer(call, body);
      response.status(status).set("Cache-Control", "no-store").json(result);
    };
  }

  // Whether to insist on TLS is for the proxy that provides it.
  const app = bareApp(trustProxy).use(helmet({ strictTransportSecurity: false }));
  for (const route of ROUTES) app[route.method](route.path, handlerOf(route));
  for (const path of new Set(ROUTES.map((route) => route.path))) {
    const allowed = ROUTES.filter((route) => route.path === path).map(({ method }) => method.toUpperCase());
    app.all(path, (_request, response) => {
      response.set("Allow", allowed.join(", "));
      throw new Refusal(405, `This path takes only ${allowed.join(" and ")}.`);
    });
    app.all(`${path}/`, ({ path: asked, url }, response) => {
      const query = /\?.*/.exec(url)?.[0] ?? "";
      response
        .status(307)
        .location(`${asked.slice(0, -1)}${query}`)
        .end();
    });
  }
  return app
    .use(() => {
      throw new Refusal(404, "There is no such route.");
    })
    .use(answerRefusal);
}
