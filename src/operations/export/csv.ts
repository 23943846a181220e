import { stringify } from "csv-stringify/sync";
import type { LoggedEvent } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import * as roster from "../../projections/roster.js";
import { proseOf } from "../../projections/search/entry.js";
import type { Context } from "../context.js";
import { startOf } from "../fit.js";
import { summarize } from "../log/summary.js";
import { viewOf } from "../mail/message-view.js";

const COLUMNS = [
  "seq",
  "time",
  "type",
  "actor",
  "summary",
  "id",
  "thread",
  "message_type",
  "to",
  "priority",
  "subject",
  "body",
  "hash",
];

/** A spreadsheet breaks the row of a cell that is too long, and trims a cell before it looks for a formula. */
function cell(text: string): string {
  const cut =
    text.length > LIMITS.spreadsheetCellCharacters ? `${startOf(text, LIMITS.spreadsheetCellCharacters)}… [cut]` : text;
  return cut.replaceAll("\0", "\u2400").replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r])/, "'");
}

function rowOf(event: LoggedEvent, context: Context): object {
  const { seq, time, type, id, hash } = event;
  const row = {
    seq,
    time,
    type,
    actor: roster.nameOf(context.tables, event.actor),
    summary: summarize(event, context),
    id,
    hash,
  };
  if (event.type === "log.passed_over") return row;
  if (event.type !== "message.sent") return { ...row, body: proseOf(context.log.content(seq) ?? {}) };
  const { thread, type: message_type, to, priority, subject, body } = viewOf(event, context);
  return { ...row, thread, message_type, to: to.join(", "), priority, subject, body };
}

/** The byte order mark is what makes Excel read it as UTF-8. */
export function asCsv(events: LoggedEvent[], isFirstPage: boolean, context: Context): string {
  const rows = events.map((event) => rowOf(event, context));
  const text = stringify(rows, {
    columns: COLUMNS,
    header: isFirstPage,
    quoted_string: true,
    record_delimiter: "windows",
    cast: { string: cell },
  });
  return isFirstPage ? `\ufeff${text}` : text;
}
