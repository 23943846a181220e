import { PostbookError } from "../../errors.js";
import type { Draft, LoggedEvent } from "../../events/event.js";
import { isErased, type StoredContent } from "../../events/log.js";
import { LIMITS } from "../../limits.js";
import * as arrivals from "../../projections/arrivals.js";
import * as owed from "../../projections/owed.js";
import { filesHolding } from "../../store/leftovers.js";
import { scrub } from "../../store/scrub.js";
import type { Context } from "../context.js";
import { LINE, TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { requireEvent } from "./find-event.js";

const OUT_OF_REACH = [
  "exports",
  "backups that you have made",
  "the transcripts of agents who wrote or read it",
  "terminal recordings",
  "other messages or board versions that quote it",
];

export interface Redaction {
  id: string;
  seq: number;
  duplicate: boolean;
  out_of_reach: string[];
  /** Other copies of the log in this home that still hold the text. */
  still_in?: string[];
}

export const redact = command({
  name: "redact",
  description: "Erase an event's text for good, and log that it was done.",
  access: "director",
  openTo: ["account"],
  fields: { id: TEXT, reason: { ...LINE, minLength: 1 } },
  required: ["id", "reason"],

  async afterCommit(_events, { id }, { store: { connection }, home, query }): Promise<Pick<Redaction, "still_in">> {
    await scrub(connection);
    const still_in = await filesHolding(
      await query((context) => requireEvent(id, context)),
      connection.database.name,
      home,
    );
    return still_in.length > 0 ? { still_in } : {};
  },

  decide({ id, reason }, context): Draft[] {
    const event = requireEvent(id, context);
    if (event.content_digest === null) {
      throw new PostbookError(
        "invalid_input",
        `Event ${event.seq} (${event.type}) has no text. Its names, paths and keys stay for ever.`,
        "`postbook inspect` shows what an event holds.",
      );
    }
    if (isErased(context.log.storedContent(event.seq) as StoredContent)) return [];
    const seqs = [
      ...fingerprintFor(event, context),
      ...sealedTwinOf(event, context),
      ...sameLastWords(event, context),
      event.seq,
    ];
    return [{ type: "content.redacted", data: { seqs }, content: { reason } }];
  },

  result(events, { id }, context): Redaction {
    const event = requireEvent(id, context);
    return { id: event.id, seq: event.seq, duplicate: events.length === 0, out_of_reach: OUT_OF_REACH };
  },
});

/** A keyed command keeps the digest of its input on its first event, which may be an earlier one. */
function fingerprintFor({ seq, data }: LoggedEvent, { log }: Context): number[] {
  const first = data.command ? undefined : log.before(seq, LIMITS.pageItems).find((earlier) => earlier.data.command);
  const isSameCommand = first !== undefined && first.seq + (first.data.command?.events ?? 0) > seq;
  return isSameCommand && Object.keys(log.content(first.seq) ?? {}).join() === "fingerprint" ? [first.seq] : [];
}

/** Sealed mail is logged as it arrives, and again as it enters an inbox. */
function sealedTwinOf(event: LoggedEvent, { tables }: Context): number[] {
  const twin =
    event.type === "message.sent" ? event.data.sealed?.received_seq : arrivals.messageSeqOf(tables, event.seq);
  return twin ? [twin] : [];
}

/** Last words are logged at the end of their turn, and again in each notice that quotes them. */
function sameLastWords(event: LoggedEvent, { tables }: Context): number[] {
  const source = event.type === "message.sent" ? event.data.stalled?.words_seq : event.seq;
  return source ? [source, ...owed.noticesQuoting(tables, source)].filter((seq) => seq !== event.seq) : [];
}
