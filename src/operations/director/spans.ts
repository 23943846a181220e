import type { LoggedEvent } from "../../events/event.js";
import * as reservations from "../../projections/reservations.js";
import type { Context } from "../context.js";
import { typeStarting } from "../log/prefilter.js";
import { scan } from "../log/scan.js";
import type { Steps } from "../steps.js";

/** A time for which one agent held one reservation. */
export interface Span {
  id: string;
  agent: string;
  path: string;
  /** Null where that is outside this stretch of the log. */
  from_seq: number | null;
  to_seq: number | null;
}

/** Who held what at any time from one position to another. */
export function* spansBetween(first: number, last: number, { log, tables }: Context): Steps<Span[]> {
  const open = new Map<string, Span>();
  const ended: Span[] = [];
  const begin = (id: string, agent: string, path: string, seq: number): void => {
    if (!open.has(id)) open.set(id, { id, agent, path, from_seq: seq < first ? null : seq, to_seq: null });
  };
  const end = (id: string, agent: string, path: string, seq: number): void => {
    begin(id, agent, path, 0);
    if (seq >= first) ended.push({ ...(open.get(id) as Span), to_seq: seq });
    open.delete(id);
  };
  const follow = ({ seq, type, data }: LoggedEvent): boolean => {
    if (type === "reservation.granted") for (const { id, path } of data.leases) begin(id, data.agent, path, seq);
    if (type === "reservation.ended") for (const { id, path } of data.leases) end(id, data.agent, path, seq);
    if (type === "reservation.moved") {
      end(data.id, data.from, data.path, seq);
      begin(data.id, data.agent, data.path, seq);
    }
    return false;
  };
  // The present is asked for again and again, and its holders are known without a look at the past.
  const isPresent = last === log.head().seq;
  yield* scan(log, { after: isPresent ? first - 1 : 0, upto: last }, typeStarting("reservation."), follow);
  if (isPresent) for (const { id, agent, path } of reservations.all(tables)) begin(id, agent, path, 0);
  return [...ended, ...open.values()];
}
