import { DIRECTOR } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as needs from "../../projections/needs.js";
import * as sessions from "../../projections/sessions.js";
import * as threads from "../../projections/threads.js";
import * as wakes from "../../projections/wakes.js";
import type { LiveContext } from "../context.js";
import { isOrphaned } from "../sessions/death.js";
import { owedTo } from "../wake/attempt.js";
import { wakeFailure } from "../wake/obstacles.js";

function stillHolds({ kind, agent }: needs.NeedNotice, context: LiveContext): boolean {
  const { tables, presence } = context;
  const [held, cursor] = [sessions.openOf(tables, agent), wakes.cursorOf(tables, agent)];
  switch (kind) {
    case "orphaned":
      return threads.owedBy(tables, agent).some((work) => isOrphaned(work, context));
    case "conflict":
      return held.length > 1;
    case "failed":
      return held.some(({ id }) => presence.activityOf(id).state === "failed");
    case "wake_failed":
      return held.some((session) => wakeFailure(session, cursor, context));
    case "budget":
      return cursor.deferred === "budget" && held.length > 0 && !!owedTo(agent, context);
    default:
      // A later release has written it, and knows when it is over.
      return true;
  }
}

/** Takes the notices whose cause has gone out of the director's inbox. */
export function withdrawNotices(context: LiveContext): Draft[] {
  const gone = needs.openNotices(context.tables).filter((notice) => !stillHolds(notice, context));
  const data = { message_seqs: gone.map(({ message_seq }) => message_seq), is_withdrawn: true } as const;
  return gone.length > 0 ? [{ type: "message.acknowledged", by: DIRECTOR, data }] : [];
}
