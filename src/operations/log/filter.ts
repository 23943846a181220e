import { MESSAGE_TYPES } from "../../events/catalog.js";
import type { LoggedEvent } from "../../events/event.js";
import { isoTime } from "../../machine/clock.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import { requireAgent } from "../agents/names.js";
import { requireRepository } from "../agents/placement.js";
import type { Context } from "../context.js";
import { TEXT } from "../input/fields.js";
import { parseMoment } from "../input/time.js";
import { messageAt, requireMessage, threadSeqOf } from "../mail/message.js";
import type { InputOf } from "../operation.js";
import { concerns, matchesType, maySee, messageSeqsOf, requireType } from "./event-view.js";
import * as prefilter from "./prefilter.js";
import { requireProjection } from "./replay.js";

export const FILTERS = {
  type: TEXT,
  projection: TEXT,
  agent: TEXT,
  repo: TEXT,
  thread: TEXT,
  since: TEXT,
  until: TEXT,
} as const;

type Filters = InputOf<typeof FILTERS, never>;
type Test = (event: LoggedEvent) => boolean;

const TESTS: { [Name in keyof Filters]-?: (value: string, context: Context) => Test } = {
  type(value) {
    const wanted = requireType(value);
    return (event) => matchesType(event, wanted);
  },
  projection(value) {
    const { apply } = requireProjection(value);
    return ({ type }) => type in apply;
  },
  agent(value, { tables }) {
    const { id } = requireAgent(tables, value);
    return (event) => concerns(event, id);
  },
  // An event is a repository's if it names that, or else if it concerns an agent who is there today.
  repo(value, context) {
    const id = requireRepository(value, context);
    const agents = roster.all(context.tables).filter(({ repository }) => repository === id);
    return (event) => {
      if ("repository" in event.data) return event.data.repository === id;
      return "scope" in event.data
        ? event.data.scope === `repo:${id}`
        : event.id === id || agents.some((agent) => concerns(event, agent.id));
    };
  },
  thread(value, context) {
    const thread = threadSeqOf(requireMessage(value, context));
    return (event) =>
      messageSeqsOf(event).some(
        (seq) => threadSeqOf(seq === event.seq ? (event as never) : messageAt(seq, context)) === thread,
      );
  },
  since(value, { now }) {
    const earliest = parseMoment("since", value, now);
    return ({ time }) => Date.parse(time) >= earliest;
  },
  until(value, { now }) {
    const latest = parseMoment("until", value, now);
    return ({ time }) => Date.parse(time) <= latest;
  },
};

/** The tests that an event must pass: the caller's filters, and its right to see it. None means the whole log. */
export function testsFor(filters: Filters, context: Context): Test[] {
  const given = Object.entries(TESTS).flatMap(([name, test]) => {
    const value = filters[name as keyof Filters];
    return value === undefined ? [] : test(value, context);
  });
  return context.actor.kind === "director" ? given : [...given, (event) => maySee(event, context)];
}

/** Lets through at least the events that pass `testsFor`. */
export function prefilterFor(filters: Filters, context: Context): prefilter.Prefilter {
  const { tables, actor, now } = context;
  const { type, agent, thread, since, until } = filters;
  const parts: prefilter.Prefilter[] = [];
  if (type !== undefined) parts.push(ofType(requireType(type)));
  if (since !== undefined) parts.push(prefilter.stamped(">=", isoTime(parseMoment("since", since, now))));
  if (until !== undefined) parts.push(prefilter.stamped("<=", isoTime(parseMoment("until", until, now))));
  if (agent !== undefined) {
    const { id } = requireAgent(tables, agent);
    parts.push(prefilter.anyOf(prefilter.concerning(id), prefilter.withId(id)));
  }
  if (thread !== undefined) {
    const first = messageAt(threadSeqOf(requireMessage(thread, context)), context);
    parts.push(
      prefilter.anyOf(prefilter.withId(first.id), prefilter.referringTo(threads.seqsOfThread(tables, first.seq))),
    );
  }
  if (actor.kind !== "director") parts.push(prefilter.visibleTo(actor.id, threads.threadsJoinedBy(tables, actor.id)));
  return prefilter.allOf(...parts);
}

function ofType(wanted: string): prefilter.Prefilter {
  // A malformed event is stored under any type, and read back as one of the log's own.
  if (wanted.startsWith("log")) return prefilter.EVERYTHING;
  const own = prefilter.typeStarting(wanted);
  return MESSAGE_TYPES.some((type) => type === wanted) ? prefilter.anyOf(own, prefilter.mentioning(wanted)) : own;
}
