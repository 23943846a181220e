import * as inbox from "../../projections/inbox.js";
import * as launches from "../../projections/launches.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as teams from "../../projections/teams.js";
import * as threads from "../../projections/threads.js";
import type { QueryContext } from "../context.js";
import { describeHolder } from "../sessions/binding.js";
import { OBSTACLES, type Obstacle } from "../wake/obstacle-words.js";
import type { SessionView } from "../wake/session-view.js";
import type { Need } from "./need.js";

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

function wayTo({ agent, harness, process, pane }: SessionView, task: string, { tables }: QueryContext): string {
  if (launches.liveOf(tables, roster.idOf(tables, agent) ?? "")) return `postbook attach ${agent}`;
  return pane ? `tmux switch-client -t ${pane.id}` : `${task} in ${harness}${process ? ` (pid ${process.pid})` : ""}`;
}

export function atPrompt(session: SessionView, context: QueryContext): Need {
  const { agent, since } = session;
  return { kind: "asking", agent, text: OBSTACLES.at_prompt, since, command: wayTo(session, "answer it", context) };
}

export function wakeTrouble(session: SessionView, work: threads.Work[], context: QueryContext): Need[] {
  const { agent, outdated, harness } = session;
  const restart: Need = {
    kind: "restart",
    agent,
    text: `still runs Postbook ${outdated}`,
    since: null,
    command: `restart or resume its ${harness} session`,
  };
  const standstill = stoppedTurn(session, work, context) ?? heldWake(session);
  return [...(standstill ? [standstill] : []), ...(outdated ? [restart] : [])];
}

function stoppedTurn(session: SessionView, work: threads.Work[], context: QueryContext): Need | undefined {
  const { agent, activity, since, error, waker, owed_seq, retry_at } = session;
  const id = roster.idOf(context.tables, agent) ?? "";
  const prompt = wayTo(session, "prompt it", context);
  if (activity === "failed") {
    const isRetried = retry_at !== null && owed_seq !== null && waker !== null;
    const text = `${isRetried ? "is to be tried again after" : "has stopped at"} an error: ${error}`;
    return { kind: "failed", agent, text, since, command: waker ? `postbook wake now ${agent}` : prompt };
  }
  if (activity !== "interrupted") return undefined;
  const hasMail = !!inbox.newsSince(context.tables, id, 0)?.due;
  if (!hasMail && !work.some(({ recipient }) => recipient === id)) return undefined;
  const text = `was interrupted, and ${hasMail ? "mail" : "work"} waits for it`;
  return { kind: "interrupted", agent, text, since, command: prompt };
}

function heldWake({ agent, failure, obstacle, owed_seq }: SessionView): Need | undefined {
  const need = { agent, since: null };
  if (failure)
    return {
      ...need,
      kind: "wake_failed",
      text: `could not be woken: ${failure}`,
      command: `postbook wake now ${agent}`,
    };
  const command = obstacle && owed_seq !== null && REMEDIES[obstacle]?.(agent);
  if (!command) return undefined;
  if (obstacle === "budget") return { ...need, kind: "budget", text: OBSTACLES.budget, command };
  return { ...need, kind: "wake_failed", text: `has mail, but ${OBSTACLES[obstacle]}`, command };
}

/** Sessions that lack the slot they were started for, or that have met under one name. */
export function nameTrouble({ tables }: QueryContext): Need[] {
  return sessions.allOpen(tables).flatMap(({ id, agent: own, denied, is_beside, started_at: since }): Need[] => {
    const agent = roster.nameOf(tables, own);
    const holders = sessions.openOf(tables, own);
    if (holders.length > 1 && is_beside && holders.findLast((holder) => holder.is_beside)?.id === id) {
      const text = `is the name of ${holders.length} sessions that have each worked under it: ${holders.map(describeHolder).join("; ")}`;
      return [{ kind: "conflict", agent, text, since, command: "end one, or have it call whoami with a new name" }];
    }
    if (!denied || !teams.slotOf(tables, denied) || sessions.openOf(tables, denied).length > 0) return [];
    const slot = roster.nameOf(tables, denied);
    const command = `postbook team bind ${slot} ${holders.length > 1 ? threads.shortId(id) : agent}`;
    return [{ kind: "slot", agent, text: `was started as ${slot}, a slot that only you can give`, since, command }];
  });
}
