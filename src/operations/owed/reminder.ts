import type { WakePath } from "../../events/catalog.js";
import type { Draft, LoggedEvent } from "../../events/event.js";
import { someOf } from "../../phrases.js";
import * as owed from "../../projections/owed.js";
import * as roster from "../../projections/roster.js";
import type * as sessions from "../../projections/sessions.js";
import * as wakes from "../../projections/wakes.js";
import type { LiveContext } from "../context.js";
import { allows } from "../wake/obstacles.js";
import { type Debt, Dependencies } from "./dependencies.js";

const NAMED_DEBTS = 5;

/**
 * What a session has yet to be reminded of. One that waits for another agent keeps its reminder for later. A background
 * task or a watched key may have nothing to do with the work, so those do not put it off.
 */
export function dueForReminder(session: sessions.Session, path: WakePath, context: LiveContext): Debt[] {
  const { tables, presence } = context;
  // Whether a session that only inherited its name is to carry on the work, only its user knows.
  if (path !== "turn_end" && (session.guess || presence.activityOf(session.id).state !== "idle")) return [];
  const dependencies = new Dependencies(context);
  // After /clear, a person may be about to type something else.
  const isDue = (seq: number): boolean =>
    !owed.wasSaid(tables, session.id, "reminded", seq) &&
    (path === "turn_end" || !owed.wasSaid(tables, session.id, "forgotten", seq));
  const due = dependencies.debtsOf(session.agent).filter(({ isKnown, seq }) => isKnown && isDue(seq));
  const mayRemind = due.length > 0 && allows(session, path) && !wakes.isPaused(tables);
  return mayRemind && dependencies.waitsOf(session.agent).every(({ on }) => on === null) ? due : [];
}

/** A reminder is a wake that covers no mail. It is never tried again: if it is lost, the stall shows. */
export function leaseReminder(session: sessions.Session, path: WakePath, context: LiveContext): Draft[] {
  const { agent } = session;
  const reminded_seqs = dueForReminder(session, path, context).map(({ seq }) => seq);
  if (reminded_seqs.length === 0) return [];
  const cursor = wakes.cursorOf(context.tables, agent);
  const upto_seq = cursor.session === session.id ? cursor.woken_seq : cursor.seen_seq;
  return [{ type: "wake.leased", data: { agent, upto_seq, path, attempt: 1, is_free: true, reminded_seqs } }];
}

/** Which it is, without anybody's words. */
export function describeDebt({ kind, seq, asker }: Debt, { tables, log }: LiveContext): string {
  const [name, event] = [roster.nameOf(tables, asker), log.at(seq) as LoggedEvent];
  if (event.type === "launch.requested") return `the result ${event.data.result_key} for ${name}`;
  return kind === "files" ? `files that ${name} has queued for` : `${kind} ${event.id} from ${name}`;
}

const REPLY = "When you have finished, call reply with its id and the outcome done, or decline.";
const HOW_TO_CLOSE: Record<Debt["kind"], string> = {
  request: REPLY,
  handoff: REPLY,
  result: "Write the result with board_write, or if you cannot, the same key with .error added.",
  files: "Release the files that you are done with.",
};

export function reminderText(seqs: number[], context: LiveContext): string {
  const reminded = new Set(seqs);
  const debts = new Dependencies(context).debtsOf(context.actor.id).filter(({ seq }) => reminded.has(seq));
  return [
    `Postbook: you still owe ${someOf(debts, NAMED_DEBTS, (debt) => describeDebt(debt, context)) || "work"}.`,
    ...new Set(debts.map(({ kind }) => HOW_TO_CLOSE[kind])),
    "If you need an answer first, call request, to director for the human: nobody may be reading this terminal.",
    "You are reminded only once.",
  ].join(" ");
}
