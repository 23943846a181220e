// Offered work goes back when its taker is gone, and never because time has passed.

import type { EventData } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import * as held from "../../projections/held.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import type { Context } from "../context.js";
import { messageAt } from "../mail/message.js";
import { notice } from "../mail/notice.js";
import { internal } from "../operation.js";
import { nameOfWork } from "./words.js";

export function giveBack(message_seq: number, agent: string, cause: EventData["work.returned"]["cause"]): Draft {
  return { type: "work.returned", data: { message_seq, agent, cause } };
}

export function isTaken({ message_seq }: { message_seq: number }, { tables }: Pick<Context, "tables">): boolean {
  return !!held.bySeq(tables, message_seq)?.taker;
}

/** Gives an open offer to an agent. A taker who may yet come back is told that it has passed on. */
export function give(seq: number, agent: string, how: EventData["work.taken"]["how"], context: Context): Draft[] {
  const { priority } = messageAt(seq, context).data;
  const taken: Draft = { type: "work.taken", data: { message_seq: seq, agent, how, priority } };
  const absent = held.bySeq(context.tables, seq)?.absent_taker;
  if (!absent || absent === agent) return [taken];
  const subject = `Your ${nameOfWork(seq, context)} has passed to ${roster.nameOf(context.tables, agent)}`;
  const body = `${subject}, since your session had ended. Do not go on with it.`;
  return [taken, notice("passed", [absent], subject, body, { work_seq: seq, said: body, priority: LIMITS.priority })];
}

export function returnFromGone({ tables }: Context): Draft[] {
  const gone = held.takers(tables).find(({ taker, since_seq }) => sessions.isGoneSince(tables, taker, since_seq));
  if (!gone) return [];
  const cause = sessions.latestOf(tables, gone.taker)?.end_reason === "died" ? "died" : "left";
  return held
    .takenBy(tables, gone.taker, LIMITS.messagesInCommit)
    .filter(({ since_seq }) => sessions.isGoneSince(tables, gone.taker, since_seq))
    .map(({ seq }) => giveBack(seq, gone.taker, cause));
}

/** A session that has only inherited the name may be a person's own, and has to take it. */
export function regain(context: Context): Draft[] {
  const { tables } = context;
  const back = held.absentTakers(tables).find((agent) => sessions.openOf(tables, agent).some(({ guess }) => !guess));
  const left = back ? held.leftBy(tables, back, LIMITS.messagesInCommit) : [];
  return left.flatMap(({ seq }) => give(seq, back as string, "regained", context));
}

export const regainWork = internal("regain_work", (_input: undefined, context) => regain(context));
