import * as sessions from "../../projections/sessions.js";
import { query } from "../operation.js";
import { type SessionView, sessionView } from "./session-view.js";

export interface OwnSession {
  session: SessionView | null;
  /** The process that was last noted as this session's waker. Any other should end. */
  waker_pid: number | null;
  transcript: string | null;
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
      position: context.log.head().seq,
      now: context.now,
    };
  },
});
