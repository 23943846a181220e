import type { LoggedEvent } from "../../events/event.js";
import * as inbox from "../../projections/inbox.js";
import * as lookups from "../../projections/lookups.js";
import * as owed from "../../projections/owed.js";
import * as reservations from "../../projections/reservations.js";
import type { Context } from "../context.js";
import { type Message, messageAt, tidyId } from "../mail/message.js";
import { placeSeqOf, type QueuedRequest, queuedRequests, queueWithObstacles } from "./conflicts.js";

/** How far back in its mailbox an agent's wait looks for what has become of its place. */
const SEARCHED_MESSAGES = 200;

export interface PlaceOutcome {
  id: string;
  status: "queued" | "granted" | "cancelled";
  /** What Postbook wrote when it ended. */
  notice?: Message | undefined;
}

/** What has become of the caller's place in the queue. Undefined if this is not the id of one. */
export function outcomeOfPlace(raw: string, context: Context): PlaceOutcome | undefined {
  const { tables, log, actor } = context;
  const ending = tidyId(raw);
  const asked = (ending ? lookups.withIdEnding(tables, log, ending) : []).find(
    (event): event is QueuedRequest => event.type === "reservation.queued" && event.data.agent === actor.id,
  );
  if (!asked) return undefined;
  const [{ id }, place] = [asked, placeSeqOf(asked)];
  if (queuedRequests(context).some((entry) => placeSeqOf(entry) === place)) return { id, status: "queued" };
  const notice = inbox
    .list(tables, actor.id, "all", SEARCHED_MESSAGES)
    .filter(({ message_seq }) => message_seq > asked.seq)
    .map(({ message_seq }) => messageAt(message_seq, context))
    .find(({ data }) => data.queued_seq && placeSeqOf(log.at(data.queued_seq) as QueuedRequest) === place);
  const held = new Set(reservations.heldBy(tables, actor.id).map(({ path }) => path));
  if (notice && notice.data.notice !== "granted") return { id, status: "cancelled", notice };
  // A grant may have ended since, and its notice would then send the agent into another's files.
  const isHeld = asked.data.patterns.every(({ path }) => held.has(path));
  return isHeld ? { id, status: "granted", notice } : { id, status: "cancelled" };
}

/** The requests that are queued for what the caller holds, if this session has not been told of them yet. */
export function newlyQueued(context: Context): { queued_seqs: number[] } | undefined {
  const { tables, actor } = context;
  const isNews = ({ seq }: Pick<LoggedEvent, "seq">): boolean =>
    !owed.wasSaid(tables, actor.session ?? "", "awaited", seq);
  const mayBeNews = reservations.queue(tables).some((entry) => entry.agent !== actor.id && isNews(entry));
  if (!mayBeNews || reservations.countHeldBy(tables, actor.id) === 0) return undefined;
  const queued_seqs = [...queueWithObstacles(context)]
    .filter(([entry, { held }]) => isNews(entry) && held.some(({ reservation }) => reservation.agent === actor.id))
    .map(([{ seq }]) => seq);
  return queued_seqs.length > 0 ? { queued_seqs } : undefined;
}
