import { type LoggedEvent, ofType, type StoredEvent } from "../../events/event.js";
import { lineOf, recordOf } from "../../events/record.js";
import { placeForRepo } from "../agents/placement.js";
import type { Context } from "../context.js";
import { FILTERS, testsFor } from "../log/filter.js";
import { query } from "../operation.js";
import { asCsv } from "./csv.js";
import { asMbox } from "./mbox.js";

export const EXPORT_FORMATS = ["jsonl", "csv", "mbox"] as const;

const PAGE_EVENTS = 1000;
const PAGE_BYTES = 2 * 1024 * 1024;

export interface ExportPage {
  text: string;
  /** Pass this as `after`, for as long as there is `more`. */
  position: number;
  more: boolean;
}

/** A page at a time, so that no read stays open while a slow reader takes its time. */
export const exportPage = query({
  name: "export_page",
  description: "The next part of an export. The parts, joined, are the file.",
  access: "anyone",
  openTo: ["session", "account", "reader"],
  fields: { format: { type: "string", enum: EXPORT_FORMATS }, ...FILTERS, after: { type: "integer", minimum: 0 } },
  usesPlace: placeForRepo,
  reach: "export",
  isPassive: true,

  run({ format = "jsonl", after = 0, ...filters }, context): ExportPage {
    const { log } = context;
    const tests = testsFor(filters, context);
    let bytes = 0;
    const stored = log.storedAfter(after, PAGE_EVENTS).filter(({ seq }) => {
      const fits = bytes < PAGE_BYTES;
      if (fits) bytes += log.contentBytes(seq);
      return fits;
    });
    const position = stored.at(-1)?.seq ?? after;
    const passes = (event: LoggedEvent): boolean => tests.every((test) => test(event));
    const events = (): LoggedEvent[] => log.after(after, stored.length).filter(passes);
    const render = {
      jsonl: () => asJsonLines(stored, tests.length > 0 ? passes : undefined, context),
      csv: () => asCsv(events(), after === 0, context),
      mbox: () =>
        ofType(events(), "message.sent")
          .map((message) => asMbox(message, context))
          .join(""),
    };
    return { text: render[format](), position, more: position < log.head().seq };
  },
});

function asJsonLines(
  stored: StoredEvent[],
  passes: ((event: LoggedEvent) => boolean) | undefined,
  { log }: Context,
): string {
  const lines = stored.map((event, index) => {
    if (passes && !passes(log.at(event.seq) as LoggedEvent)) return "";
    const previous = stored[index - 1] ?? log.at(event.seq - 1);
    const record = recordOf(event, previous?.hash ?? null, log.storedContent(event.seq));
    return lineOf(passes ? { ...record, filtered: true } : record);
  });
  return lines.join("");
}
