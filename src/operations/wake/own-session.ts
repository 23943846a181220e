import * as sessions from "../../projections/sessions.js";
import { query } from "../operation.js";
import { dueForReminder } from "../owed/reminder.js";
import { type SessionView, sessionView } from "./session-view.js";

export interface OwnSession {
  session: SessionView | null;
  /** The process that was last noted as this session's waker. Any other should end. */
  waker_pid: number | null;
  transcript: string | null;
  is_due_reminder: boolean;
  /** Where the log ended, and its time, at this look. */
  position: number;
  now: number;
}

export const ownSession = query({
  name: "own_session",
  description: "The caller's session, for its waker. It registers nobody.",
  access: "session",
  fields: {},
  isPassive: true,

  run(_input, context): OwnSession {
    const { tables, actor, presence } = context;
    const session = sessions.byId(tables, actor.session);
    const { waker, transcript } = presence.activityOf(actor.session ?? "");
    return {
      session: session ? sessionView(session, context) : null,
      waker_pid: waker?.process.pid ?? null,
      transcript: transcript ?? null,
      is_due_reminder: !!session && !!waker && dueForReminder(session, waker.path, context).length > 0,
      position: context.log.head().seq,
      now: context.now,
    };
  },
});
