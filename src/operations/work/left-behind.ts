import { type Draft, type LoggedEvent, ofType } from "../../events/event.js";
import { excerpt } from "../../phrases.js";
import * as held from "../../projections/held.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import { passChanges } from "../changes/pass-on.js";
import { pathFor } from "../changes/words.js";
import type { Context, DecisionContext } from "../context.js";
import { fitResult } from "../fit.js";
import { bodyOf } from "../mail/body.js";
import { messageAt } from "../mail/message.js";

const SEARCHED_MESSAGES = 50;
const NOTE_CHARACTERS = 600;
const MOST_CHARACTERS = 2500;

/** What the last taker of some work had done with it. Its thread has all that it wrote. */
export interface LeftBehind {
  agent: string;
  /** It `died`, `left`, `declined` or was `retired`. */
  cause: string;
  worktree: string | null;
  branch: string | null;
  /** Its uncommitted changes, which are now the new taker's. */
  files: string[];
  last_message: string | null;
}

function lastReturn(seq: number, { tables, log }: Context): LoggedEvent<"work.returned"> | undefined {
  return log.at(held.bySeq(tables, seq)?.returned_seq ?? 0) as LoggedEvent<"work.returned"> | undefined;
}

/** An agent that has declined goes on with other things, so only what it changed while it had this work passes. */
export function changesLeft(seq: number, context: DecisionContext): Draft[] {
  const returned = lastReturn(seq, context);
  if (!returned) return [];
  const { agent, cause } = returned.data;
  const from = cause === "declined" ? (held.bySeq(context.tables, seq)?.taken_seq ?? 0) : 0;
  return passChanges(agent, context.actor.id, context, cause === "declined" ? returned.seq : undefined, from);
}

export function leftBehind(seq: number, events: LoggedEvent[], context: Context): LeftBehind | undefined {
  const { tables, log, actor } = context;
  const { agent, cause } = lastReturn(seq, context)?.data ?? {};
  if (!agent || !cause || agent === actor.id) return undefined;
  const { name, worktree, branch } = roster.byId(tables, agent) as roster.Agent;
  const files = ofType(events, "change.passed")
    .filter(({ data }) => data.from === agent)
    .flatMap(({ data }) => data.paths.map((path) => pathFor(actor.id, data.worktree, path, context)));
  const last = threads
    .latestOfThread(tables, seq, SEARCHED_MESSAGES)
    .find((each) => messageAt(each, context).actor === agent);
  const last_message = last ? excerpt(bodyOf(log.content(last)), NOTE_CHARACTERS) : null;
  return fitResult({ agent: name, cause, worktree, branch, files, last_message }, MOST_CHARACTERS);
}
