import { PostbookError } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import { TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { requireSession } from "../sessions/require-session.js";
import { canBeWoken, type SessionView, sessionView } from "./session-view.js";

export const wakeNow = command({
  name: "wake_now",
  description: "Wake an agent, whatever its mail, its budget, a pause, an error or an Esc say.",
  access: "director",
  fields: { agent: TEXT },
  required: ["agent"],
  settles: true,

  decide({ agent }, context): Draft[] {
    const session = requireSession(agent, context);
    if (canBeWoken(session, context)) return [{ type: "wake.requested", data: { agent: session.agent } }];
    throw new PostbookError(
      "forbidden",
      `Waking is off for that ${session.harness} session, or it has no waker.`,
      "`postbook wake` shows which, and `postbook doctor` the remedy.",
    );
  },

  result: (_events, { agent }, context): { session: SessionView } => ({
    session: sessionView(requireSession(agent, context), context),
  }),
});
