import { type LoggedEvent, ofType } from "../../events/event.js";
import { isoTime } from "../../machine/clock.js";
import * as changes from "../../projections/changes.js";
import * as launches from "../../projections/launches.js";
import * as repositories from "../../projections/repositories.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import { type AgentView, agentView, presenceOf } from "../agents/agent-view.js";
import type { QueryContext } from "../context.js";
import { groupBy } from "../group-by.js";
import { messageAt } from "../mail/message.js";
import { summaryOf } from "../mail/message-view.js";
import { type PendingView, pendingView } from "../mail/pending-view.js";
import type { Dependencies } from "../owed/dependencies.js";
import { filterInSteps, mapInSteps, type Steps } from "../steps.js";

const LISTED_OUTCOMES = 5;
const LISTED_WORK = 3;
const LISTED_FILES = 3;

/** What an agent is doing, whether or not it has said so. */
export interface AgentAtWork extends AgentView {
  activity_since: string | null;
  /** The oldest of the open requests and handoffs that it owes. */
  work: PendingView[];
  work_omitted: number;
  /** While it is idle: the agents, keys and tasks that it waits for. */
  waiting_for: string[];
  /** Its uncommitted files, and those that it has committed or lost in this time. */
  files: Record<"changed" | "committed" | "lost", SomeFiles>;
}

export interface SomeFiles {
  count: number;
  /** The latest few. */
  paths: string[];
}

export interface Outcome {
  id: string;
  agent: string;
  status: "answered" | "accepted" | "done" | "declined";
  subject: string;
}

/** What has happened in one repository. */
export interface Digest {
  repo: string | null;
  /** Those who are online, or have been active in this time. */
  agents: AgentAtWork[];
  messages: number;
  /** The latest requests and handoffs that have moved on, oldest first. */
  outcomes: Outcome[];
  outcomes_omitted: number;
  board_keys: string[];
  crashed: string[];
  guard_refusals: number;
  /** How often an agent went ahead after it was stopped for another's work. */
  overridden_stops: number;
}

/** The agent whose repository an event counts for. */
function subjectOf(event: LoggedEvent): string {
  if (event.type === "work.advanced") return event.data.recipient;
  return event.type === "session.ended" || event.type === "change.ended" ? event.data.agent : event.actor;
}

/** A launch's session also dies when Postbook stops it, or when its command is done. */
function isCrash({ seq, data }: LoggedEvent<"session.ended">, { tables }: QueryContext): boolean {
  const launch = launches.lastBefore(tables, data.agent, seq);
  const { exit, is_stopping } = launch ?? {};
  const isLaunched = launch && (!exit || exit.seq > (sessions.byId(tables, data.session)?.seq ?? 0));
  const hasFailed = exit && !is_stopping && exit.cause !== "stopped" && exit.cause !== "finished" && exit.status !== 0;
  return data.reason === "died" && (!isLaunched || !!hasFailed);
}

/** Those whose crash has been followed by neither a new session nor the reassigning of their work. */
function stillCrashed(events: LoggedEvent[], context: QueryContext): string[] {
  const crashed = new Set<string>();
  for (const event of events) {
    if (event.type === "session.ended" && isCrash(event, context)) crashed.add(event.data.agent);
    if (event.type === "message.reassigned") crashed.delete(event.data.from);
  }
  return [...crashed].filter((agent) => sessions.openOf(context.tables, agent).length === 0);
}

export function* digestsOf(
  events: LoggedEvent[],
  everyone: roster.Agent[],
  dependencies: Dependencies,
  context: QueryContext,
): Steps<Digest[]> {
  const byAgent = groupBy(events, subjectOf);
  const crashed = stillCrashed(events, context);
  const agents = yield* filterInSteps(
    everyone,
    (agent) => !agent.is_retired && (byAgent.has(agent.id) || presenceOf(agent, context).online),
  );
  const digests: Digest[] = [];
  for (const [repository, members] of groupBy(agents, (agent) => agent.repository)) {
    const own = members.flatMap(({ id }) => byAgent.get(id) ?? []).sort((left, right) => left.seq - right.seq);
    digests.push({
      repo: repositories.nameOf(context.tables, repository),
      agents: yield* mapInSteps(
        members,
        ({ id }) => ({ ...atWork(id, dependencies, context), files: filesOf(id, byAgent.get(id) ?? [], context) }),
        () => LISTED_WORK,
      ),
      ...tally(own, context),
      crashed: members.filter(({ id }) => crashed.includes(id)).map(({ name }) => name),
    });
    yield;
  }
  return digests.sort((left, right) => ((left.repo ?? "") < (right.repo ?? "") ? -1 : 1));
}

function atWork(id: string, dependencies: Dependencies, context: QueryContext): Omit<AgentAtWork, "files"> {
  const { tables, presence } = context;
  const view = agentView(id, context);
  const since = view.activity && presence.activityOf(sessions.openOf(tables, id).at(-1)?.id ?? "").since;
  const owed = dependencies.debtsOf(id).flatMap(({ work }) => work ?? []);
  const waits = view.activity === "idle" ? dependencies.waitsOf(id) : [];
  return {
    ...view,
    activity_since: since ? isoTime(since) : null,
    work: owed.slice(0, LISTED_WORK).map((work) => pendingView(work, context)),
    work_omitted: Math.max(0, owed.length - LISTED_WORK),
    waiting_for: [...new Set(waits.map(({ on, what }) => what ?? roster.nameOf(tables, on ?? "")))],
  };
}

function filesOf(id: string, events: LoggedEvent[], { tables }: QueryContext): AgentAtWork["files"] {
  const [committed, lost] = [new Set<string>(), new Set<string>()];
  for (const { type, data } of events) {
    if (type !== "change.started" && type !== "change.ended") continue;
    const reason = "reason" in data && data.reason;
    for (const path of data.paths) {
      if (reason === "committed") committed.add(path);
      // Work that has been recovered or done again is missed no more.
      if (reason === "lost") lost.add(path);
      else lost.delete(path);
    }
  }
  const some = (paths: Set<string>): SomeFiles => ({ count: paths.size, paths: [...paths].slice(-LISTED_FILES) });
  const latest = changes.ofAgent(tables, id, LISTED_FILES).map(({ path }) => path);
  return {
    changed: { count: changes.countOfAgent(tables, id), paths: latest },
    committed: some(committed),
    lost: some(lost),
  };
}

function tally(events: LoggedEvent[], context: QueryContext): Omit<Digest, "repo" | "agents" | "crashed"> {
  const name = (agent: string): string => roster.nameOf(context.tables, agent);
  // A handoff that was accepted and then done counts once, as done.
  const moved = new Map(
    ofType(events, "work.advanced")
      .filter(({ data }) => data.status !== "acknowledged" && data.status !== "cancelled")
      .map(({ data }) => [`${data.message_seq} ${data.recipient}`, data]),
  );
  const outcomes = [...moved.values()].slice(-LISTED_OUTCOMES).map(({ message_seq, recipient, status }): Outcome => {
    const { id, subject } = summaryOf(messageAt(message_seq, context), context);
    return { id, agent: name(recipient), status: status as Outcome["status"], subject };
  });
  return {
    messages: ofType(events, "message.sent").length,
    outcomes,
    outcomes_omitted: moved.size - outcomes.length,
    board_keys: [...new Set(ofType(events, "board.written").map(({ data }) => data.key))],
    guard_refusals: ofType(events, "guard.refused").length,
    overridden_stops: ofType(events, "change.overridden").length,
  };
}
