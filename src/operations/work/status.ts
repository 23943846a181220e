import type { WorkStatus } from "../../events/catalog.js";
import * as held from "../../projections/held.js";
import type { Work } from "../../projections/threads.js";
import type { Context } from "../context.js";

/** Work is `blocked` if something that it waits for has failed. */
export type ShownStatus = WorkStatus | "blocked";

export function shownStatus({ message_seq, status }: Work, { tables }: Pick<Context, "tables">): ShownStatus {
  return status === "waiting" && held.isBlocked(tables, message_seq) ? "blocked" : status;
}
