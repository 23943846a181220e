import { errorCode } from "../errors.js";
import { parsePattern } from "../globs/pattern.js";
import type { StoredType } from "./catalog.js";
import type { Content } from "./content.js";
import type { LoggedEvent } from "./event.js";
import { type Entry, isErased } from "./log.js";
import { eventValidator } from "./schemas/event-validators.js";
import type { Referent } from "./schemas/shape.js";
import { upcast } from "./upcast.js";

/** Says whether an id or a position is that of an earlier thing of this kind. */
export interface Referents {
  exists(referent: Referent, value: never): boolean;
}

/** What is wrong with an event's shape, or with what it refers to. One that a later release wrote throws instead. */
export function faultOf({ event: stored, content }: Entry, referents: Referents): string | undefined {
  const misfit = (schema: Parameters<typeof eventValidator>[0], value: unknown, root: string): string | undefined => {
    const validate = eventValidator(schema);
    const error = validate.call(referents, value) ? undefined : validate.errors?.[0];
    return error && `${`${root}${error.instancePath}`.slice(1).replaceAll("/", ".")} ${error.message}`;
  };
  if (stored.type in Object.prototype || stored.version < 1) return "there is no such type or version";
  try {
    const event = upcast(stored);
    const fault =
      misfit("envelope", event, "") ?? misfit(stored.type as StoredType, event.data, "/data") ?? costlyGlob(event);
    if (fault || (content && isErased(content))) return fault;
    const prose = content ? JSON.parse(content.bytes.toString()) : {};
    return misfit("content", prose, "/content") ?? lackingContent(event, prose);
  } catch (error) {
    if (errorCode(error) === "store_newer") throw error;
    return "its data or content is not JSON";
  }
}

/** Nobody could reserve or write beside a glob that cannot be compared. */
function costlyGlob({ type, data }: LoggedEvent): string | undefined {
  try {
    if (type === "reservation.granted") data.leases.forEach(parsePattern);
    if (type === "reservation.queued") data.patterns.forEach(parsePattern);
    if (type === "board.watched") for (const path of data.patterns) parsePattern({ path, exact: "keys" });
    return undefined;
  } catch {
    return "it holds a glob that is over the limits";
  }
}

function lackingContent(event: LoggedEvent, { body, request, handoff, value, wire }: Content): string | undefined {
  const isSealed = event.type === "sealed.received" || (event.type === "message.sent" && event.data.sealed);
  if (isSealed && !wire) return "content lacks wire";
  if ((isSealed || event.type === "message.sent") && (body ?? request ?? handoff) === undefined)
    return "content lacks body";
  return event.type === "board.written" && value === undefined ? "content lacks value" : undefined;
}
