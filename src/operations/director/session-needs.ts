import * as inbox from "../../projections/inbox.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import type * as sessions from "../../projections/sessions.js";
import * as wakes from "../../projections/wakes.js";
import type { QueryContext } from "../context.js";
import type { Dependencies } from "../owed/dependencies.js";
import { OBSTACLES, type Obstacle } from "../wake/obstacle-words.js";
import { outdatedVersion, type SessionView, sessionView } from "../wake/session-view.js";
import { type Finding, NEVER } from "./need.js";

const START_MILLISECONDS = 30_000;
/** Whoever sits at that terminal needs no notification of what is before their eyes. */
const AT_THE_KEYS_SECONDS = 60;

/** The obstacles that only a person can remove, with what that takes. */
export const REMEDIES: Partial<Record<Obstacle, (name: string) => string>> = {
  budget: (name) => `postbook wake now ${name}`,
  interrupted: (name) => `type a prompt there, or run postbook wake now ${name}`,
  not_prompted: (name) => `type a prompt there, or run postbook wake now ${name}`,
  waker_stopped: () => "type a prompt there, or restart the session",
  harness_refuses: () => "take crossSessionInbound out of Claude Code's settings",
  input_not_empty: () => "send or clear the draft, or close the dialog",
  no_terminal: () => "resume that conversation, or have a new one call whoami with this name",
};

/** What keeps a session from its next turn, if only a person can remove it. */
export function standstill(
  session: sessions.Session,
  dependencies: Dependencies,
  context: QueryContext,
): Finding | undefined {
  const view = sessionView(session, context);
  const { agent, activity, since } = view;
  const atTerminal = { agent, since, command: `postbook go ${agent}`, quietSeconds: AT_THE_KEYS_SECONDS };
  if (activity === "asking") {
    const { asked } = context.presence.activityOf(session.id);
    return { kind: "asking", ...atTerminal, text: OBSTACLES.at_prompt, ...(asked && { subject: asked }) };
  }
  if (activity === "failed") return failed(session, view, context);
  if (activity !== "interrupted") return heldWake(session, view, context);
  const hasMail = !!inbox.newsSince(context.tables, session.agent, 0)?.due;
  if (!hasMail && dependencies.debtsOf(session.agent).length === 0) return undefined;
  return { kind: "interrupted", ...atTerminal, text: `was interrupted, and ${hasMail ? "mail" : "work"} waits for it` };
}

function failed(session: sessions.Session, view: SessionView, { tables }: QueryContext): Finding {
  const { agent, since, error, waker, owed_seq, retry_at } = view;
  const isRetried = retry_at !== null && owed_seq !== null && waker !== null;
  const cursor = wakes.cursorOf(tables, session.agent);
  const isReported = isRetried || (cursor.state === "lost" && cursor.session === session.id);
  return {
    kind: "failed",
    agent,
    text: isRetried ? "is to be tried again after an error" : "has stopped at an error",
    ...(error && { subject: error }),
    since,
    command: waker ? `postbook wake now ${agent}` : `postbook go ${agent}`,
    // Each retry fails anew, and is still the same trouble.
    cause: isRetried ? inbox.oldestUnreadSeq(tables, session.agent) : since,
    quietSeconds: isReported ? NEVER : 0,
  };
}

function heldWake(session: sessions.Session, view: SessionView, { tables }: QueryContext): Finding | undefined {
  const { agent, failure, obstacle, owed_seq } = view;
  const command = failure ? `postbook wake now ${agent}` : obstacle && owed_seq !== null && REMEDIES[obstacle]?.(agent);
  if (!command) return undefined;
  const cause = [session.id, failure ?? obstacle, inbox.oldestUnreadSeq(tables, session.agent)];
  const need = { agent, since: null, command, cause };
  if (failure) return { kind: "wake_failed", ...need, text: `could not be woken: ${failure}`, quietSeconds: NEVER };
  if (obstacle === "budget") return { kind: "budget", ...need, text: OBSTACLES.budget, quietSeconds: NEVER };
  return { kind: "wake_failed", ...need, text: `has mail, but ${OBSTACLES[obstacle as Obstacle]}` };
}

/** A harness that asks for a login or for trust in a folder does so before any hook runs. */
export function stuckAtStart(id: string, { tables, now }: QueryContext): Finding[] {
  const { process, is_ready, has_task, conversation, requested_at: since = "" } = launches.liveOf(tables, id) ?? {};
  if (!process || is_ready || !(has_task || conversation) || now - Date.parse(since) < START_MILLISECONDS) return [];
  const agent = roster.nameOf(tables, id);
  const text = "has not begun, and may be asking something";
  return [{ kind: "asking", agent, text, since, command: `postbook go ${agent}` }];
}

export function outdated({ id, agent: own, harness }: sessions.Session, context: QueryContext): Finding[] {
  const version = outdatedVersion(id, context);
  if (!version) return [];
  const [agent, command] = [roster.nameOf(context.tables, own), `restart or resume its ${harness} session`];
  return [{ kind: "restart", agent, text: `still runs Postbook ${version}`, since: null, command, cause: id }];
}
