import { PostbookError } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import * as sessions from "../../projections/sessions.js";
import type { DecisionContext } from "../context.js";
import { FLAG, LINE, TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { requireSession } from "../sessions/require-session.js";
import { type SessionView, sessionView } from "./session-view.js";
import { startWaker } from "./waker-processes.js";

export interface WakingSet {
  session: SessionView;
  session_key: string;
}

export const setWaking = command({
  name: "set_waking",
  description: "Allow or forbid waking an agent's current session. With tmux, it is woken by keystrokes.",
  access: "director",
  fields: { agent: TEXT, enabled: FLAG, tmux: FLAG, reason: LINE },
  required: ["agent", "enabled"],
  settles: true,

  decide({ agent, enabled, tmux, reason }, context): Draft[] {
    const session = requireSession(agent, context);
    const participation = enabled ? (tmux ? "tmux" : "native") : "off";
    if (participation === "tmux") requireOwnPane(session, context);
    if (participation === session.participation) return [];
    const data = { agent: session.agent, session: session.id, participation } as const;
    return [{ type: "wake.participation_set", data, ...(reason?.trim() && { content: { reason: reason.trim() } }) }];
  },

  /** No hook fires in an idle session to start this waker. A pane on another machine is out of its reach. */
  async afterCommit(_events, { agent }, { query, home }): Promise<void> {
    const unserved = await query((context) => {
      const session = requireSession(agent, context);
      const { participation, waker, process } = sessionView(session, context);
      return (
        participation === "tmux" && waker !== "tmux" && process && !context.presence.isElsewhere(process) && session
      );
    });
    if (unserved) startWaker("tmux", { harness: unserved.harness, key: unserved.key }, home);
  },

  result: (_events, { agent }, context): WakingSet => {
    const session = requireSession(agent, context);
    return { session: sessionView(session, context), session_key: session.key };
  },
});

function requireOwnPane(session: sessions.Session, { tables, presence }: DecisionContext): void {
  const refusal = (cause: string, hint: string): PostbookError =>
    new PostbookError("invalid_input", `Postbook cannot type into this session: ${cause}.`, hint);
  if (presence.activityOf(session.id).is_typable === false) {
    throw refusal(
      `it cannot tell an empty input of ${session.harness}`,
      "Leave out tmux (--tmux), to use the native path.",
    );
  }
  const paneOf = ({ id }: sessions.Session): string | undefined => JSON.stringify(presence.activityOf(id).pane);
  if (!paneOf(session))
    throw refusal("no hook has seen it in a tmux pane", "Run `postbook install`, and start it inside tmux.");
  if (sessions.allOpen(tables).filter((other) => paneOf(other) === paneOf(session)).length > 1) {
    throw refusal("another session runs in the same pane", "Give each its own pane.");
  }
}
