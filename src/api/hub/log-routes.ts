import express, { type Request, type RequestHandler, Router } from "express";
import { CHANGES_SECONDS } from "../../bus/backends/hub.js";
import { entriesOfPage, type Page } from "../../bus/backends/remote-log.js";
import type { Fact } from "../../bus/facts.js";
import { scrubIfOwed } from "../../bus/scrub.js";
import type { Store } from "../../bus/store.js";
import { PostbookError } from "../../errors.js";
import { entriesAfter, recordsOf } from "../../events/record.js";
import { errorCode } from "../../events/store-errors.js";
import { LIMITS } from "../../limits.js";
import { whileConnected } from "../http/guards.js";
import { visitIn } from "./visit.js";

function malformed(what: string): PostbookError {
  return new PostbookError(
    "invalid_input",
    `The hub cannot take this: ${what}`,
    "Use the same version of Postbook as the hub.",
  );
}

function wholeNumber({ query }: Request, name: string): number {
  const value = Number(query[name]);
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw malformed(`${name} is not a whole number.`);
}

function pageAfter(store: Store, seq: number, revision: number): Page {
  const { log } = store;
  const hash = log.hashAt(seq);
  return {
    now: store.now(),
    head: log.head().seq,
    hash,
    records: recordsOf(entriesOfPage(log, seq), hash),
    facts: store.facts.since(revision),
  };
}

export const pull: RequestHandler = async (request, response) => {
  const [seq, revision] = [wholeNumber(request, "seq"), wholeNumber(request, "revision")];
  const { store } = visitIn(response).dispatcher.runtime;
  response.json(await store.read(() => pageAfter(store, seq, revision)));
};

const append: RequestHandler = async ({ body: { records, has_turn, turn = null } = {} }, response) => {
  const { account, dispatcher, turns } = visitIn(response);
  const { store } = dispatcher.runtime;
  try {
    const head = { seq: records[0].seq - 1, hash: records[0].previous_hash };
    const entries = entriesAfter(head, records);
    // The hub's own log says which token opens which account.
    if (account.log === "own" && entries.some(({ event }) => event.type.startsWith("account."))) {
      throw new PostbookError(
        "forbidden",
        "A client cannot change the hub's accounts.",
        "Do it on the hub's own machine.",
      );
    }
    const stored = (has_turn === true || !turns.areTaken) && (await store.accept(head, entries, has_turn === true));
    turns.end(turn);
    if (entries.some(({ event }) => event.type === "content.redacted")) await scrubIfOwed(store.connection);
    response.json({ stored });
  } catch (error) {
    turns.end(turn);
    throw error instanceof PostbookError ? error : malformed(errorCode(error) || (error as Error).message);
  }
};

function isFact(fact: Partial<Fact> | null): boolean {
  const { subject, name, value, lifetime_ms } = fact ?? {};
  try {
    JSON.parse(value as string);
  } catch {
    return false;
  }
  return Number.isSafeInteger(lifetime_ms) && [subject, name, value].every((text) => typeof text === "string");
}

/** What a client's copy needs, besides `pull`. The client decides; the hub checks the chain and applies the events. */
export function logRoutes(): Router {
  return Router()
    .use(express.json({ limit: LIMITS.appendBytes, type: () => true }))
    .get("/pull", pull)
    .post("/append", append)
    .post("/take-turn", async (request, response) => {
      await visitIn(response).turns.take(String(request.body?.turn), whileConnected(response));
      response.json({});
    })
    .post("/end-turn", (request, response) => {
      visitIn(response).turns.end(String(request.body?.turn));
      response.json({});
    })
    .post("/presence", async ({ body }, response) => {
      if (!Array.isArray(body?.facts) || !body.facts.every(isFact)) throw malformed("facts is not a list of facts.");
      await visitIn(response).dispatcher.runtime.store.note(() => body.facts, LIMITS.turnSeconds * 1000);
      response.json({});
    })
    .get("/changes", async (request, response) => {
      const { feed } = visitIn(response).dispatcher.runtime.store;
      await feed.next(wholeNumber(request, "seq"), CHANGES_SECONDS * 1000, whileConnected(response));
      response.json({});
    });
}
