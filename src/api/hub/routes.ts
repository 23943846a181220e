import type { Request } from "express";
import { errorCode, PostbookError } from "../../errors.js";
import type { EventRecord } from "../../events/record.js";
import { LIMITS } from "../../limits.js";
import {
  acceptRecords,
  isPresenceEntry,
  notePresence,
  pageAfter,
  scrubRedacted,
} from "../../operations/accounts/serve-log.js";
import { FLAG, TEXT } from "../../operations/input/fields.js";
import type { Fields } from "../../operations/operation.js";
import { type Exchange, type Route, whileConnected } from "../http/route.js";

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

function pull({ request, door }: Exchange): Promise<object> {
  return door.call(pageAfter, { seq: wholeNumber(request, "seq"), revision: wholeNumber(request, "revision") });
}

async function append({ request, door, visit: { account, appendQueue } }: Exchange): Promise<object> {
  const { records, has_turn, turn = null, is_import } = request.body ?? {};
  try {
    const offer = {
      records,
      account,
      holdsLock: has_turn === true,
      isLocked: appendQueue.isInUse,
      isImport: is_import === true,
    };
    const stored = await door.call(acceptRecords, offer).finally(() => appendQueue.end(turn));
    if (records.some(({ type }: EventRecord) => type === "content.redacted")) await door.call(scrubRedacted, undefined);
    return { stored };
  } catch (error) {
    throw error instanceof PostbookError ? error : malformed(errorCode(error) || (error as Error).message);
  }
}

async function notePresenceOf({ request: { body }, door }: Exchange): Promise<void> {
  if (!Array.isArray(body?.facts) || !body.facts.every(isPresenceEntry))
    throw malformed("facts is not a list of facts.");
  await door.call(notePresence, body.facts);
}

/** A handler with nothing to say is answered with an empty object. */
function forAccounts(
  method: Route["method"],
  path: string,
  summary: string,
  handle: (exchange: Exchange) => unknown,
  described: Pick<Route, "input" | "result">,
): Route {
  const answer = async (exchange: Exchange): Promise<object> => (await handle(exchange)) ?? {};
  return { method, path, roles: ["account"], summary, bodyBytes: LIMITS.appendBytes, handle: answer, ...described };
}

const POSITION = { type: "integer", minimum: 0 } as const;
const LIST = { type: "array", items: { type: "object", additionalProperties: true } } as const;
const taking = (properties: Fields, required = Object.keys(properties)): Pick<Route, "input"> => ({
  input: { properties, required },
});
const PULLING = { ...taking({ seq: POSITION, revision: POSITION }), result: "page" } as const;

/** What a client's copy needs. */
export const HUB_ROUTES: Route[] = [
  {
    ...forAccounts("get", "/entitlement", "The account's trial and subscription.", ({ visit }) => visit.entitlement, {
      result: "entitlement",
    }),
    isFree: true,
  },
  forAccounts("get", "/hub/pull", "The events after {seq}, and presence after {revision}.", pull, PULLING),
  {
    ...forAccounts("get", "/hub/export", "The same for an export, which is never gated.", pull, PULLING),
    isFree: true,
  },
  forAccounts(
    "get",
    "/hub/changes",
    "Answers once there is an event after {seq}, or in 20 s.",
    ({ request, response, door }) =>
      door.changes.next(wholeNumber(request, "seq"), LIMITS.hubChangesSeconds * 1000, whileConnected(response)),
    taking({ seq: POSITION }),
  ),
  forAccounts(
    "post",
    "/hub/append",
    "Append {records} if they follow the head and are well formed; with {is_import}, also malformed ones. Safe to repeat.",
    append,
    { ...taking({ records: LIST, turn: TEXT, has_turn: FLAG, is_import: FLAG }, ["records"]), result: "appended" },
  ),
  forAccounts(
    "post",
    "/hub/take-turn",
    "Wait in line to append, under the id {turn}.",
    ({ request, response, visit }) => visit.appendQueue.take(String(request.body?.turn), whileConnected(response)),
    taking({ turn: TEXT }),
  ),
  forAccounts(
    "post",
    "/hub/end-turn",
    "End {turn} without appending.",
    ({ request, visit }) => visit.appendQueue.end(String(request.body?.turn)),
    taking({ turn: TEXT }),
  ),
  forAccounts(
    "post",
    "/hub/presence",
    "Note {facts}: heartbeats, activity and waits.",
    notePresenceOf,
    taking({ facts: LIST }),
  ),
];
