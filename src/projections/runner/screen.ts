import { errorCode, PostbookError, quoted } from "../../errors.js";
import { SYSTEM } from "../../events/catalog.js";
import type { LoggedEvent } from "../../events/event.js";
import { faultOf, type Referents } from "../../events/faults.js";
import { type Entry, isErased, type LogReader } from "../../events/log.js";
import type { Referent } from "../../events/schemas/shape.js";
import { passedOver, upcast } from "../../events/upcast.js";
import { isSealed } from "../../sealed/address.js";
import * as contacts from "../contacts.js";
import * as launches from "../launches.js";
import * as repositories from "../repositories.js";
import * as roster from "../roster.js";
import * as sessions from "../sessions.js";
import type { Tables } from "./tables.js";

export interface Screening {
  /** Of every projection, as they stand just before the first entry. */
  tables: Tables;
  log: LogReader;
  /** A fault that was found earlier, and can no longer be seen. */
  knownFault?(entry: Entry): string | undefined;
  /** Projects one event. It may be undone and called again. */
  take(event: LoggedEvent, entry: Entry): void;
}

/** Takes in events that this process has not decided on. One that is malformed is passed over, and stops nothing. */
export function screen(entries: Entry[], screening: Screening): LoggedEvent[] {
  const take = (entry: Entry, fault: string | undefined): LoggedEvent => {
    const event = fault === undefined ? upcast(entry.event) : passedOver(entry.event, fault);
    screening.take(event, entry);
    return event;
  };
  try {
    return screening.tables.connection.allOrNothing(() =>
      entries.map((entry) => take(entry, faultIn(entry, screening))),
    );
  } catch (error) {
    // Any other error is the disk's or the store's, and says nothing of the event.
    if (!/^(SQLITE_CONSTRAINT.*|SQLITE_MISMATCH|)$/.test(errorCode(error))) throw error;
    if (entries.length > 1) return entries.flatMap((entry) => screen([entry], screening));
    return entries.map((entry) => take(entry, "it contradicts earlier events"));
  }
}

function faultIn(entry: Entry, { tables, log, knownFault }: Screening): string | undefined {
  const { seq, data } = entry.event;
  const fault = knownFault?.(entry) ?? faultOf(entry, referentsBefore(seq, tables, log));
  if (fault) return fault;
  // SQLite's JSON is at most 1,000 levels deep, which a result can still be written out with.
  const content = entry.content && !isErased(entry.content) ? entry.content.bytes.toString() : "0";
  return tables.value("SELECT json_valid(?) AND json_valid(?)", data, content) ? undefined : "it is nested too deeply";
}

function referentsBefore(seq: number, tables: Tables, log: LogReader): Referents {
  const isAgent = (id: string): boolean => roster.fieldOf(tables, id, "seq") !== undefined;
  const typeAt = (position: number): string | undefined => (position < seq ? log.at(position)?.type : undefined);
  const tests: Record<Referent, (value: never) => unknown> = {
    agent: isAgent,
    recipient: (id: string) => isSealed(id) || isAgent(id),
    party: (id: string) => id === SYSTEM || isSealed(id) || isAgent(id),
    "own address": (address: string) => contacts.ownAddress(tables, address),
    repository: (id: string) => repositories.nameOf(tables, id) !== null,
    session: (id: string) => sessions.byId(tables, id),
    launch: (id: string) => launches.byId(tables, id),
    event: (position: number) => position > 0 && position < seq,
    message: (position: number) => typeAt(position) === "message.sent",
    "queue entry": (position: number) => typeAt(position) === "reservation.queued",
  };
  return { exists: (referent, value) => Boolean(tests[referent](value)) };
}

/** For events that have been screened, and that no log holds yet. */
export function refuseMalformed(events: LoggedEvent[], entries: Entry[]): void {
  for (const [index, { event, content }] of entries.entries()) {
    const { type, data } = events[index] as LoggedEvent;
    const fault = type === "log.passed_over" ? data.fault : content && isErased(content) && "its content is missing";
    if (!fault) continue;
    throw new PostbookError(
      "invalid_input",
      `Event ${event.seq} (${quoted(event.type)}) is malformed, so nothing was stored: ${fault}.`,
      "If Postbook itself wrote it, run `postbook verify` there, and report it.",
    );
  }
}
