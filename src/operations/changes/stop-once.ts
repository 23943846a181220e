import { SYSTEM } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import { within } from "../../machine/clock.js";
import { count } from "../../phrases.js";
import * as roster from "../../projections/roster.js";
import { loadSettings } from "../../settings.js";
import * as stops from "../../store/ledger/stops.js";
import type { LiveContext } from "../context.js";
import { groupBy } from "../group-by.js";
import { internal, type TaskContext } from "../operation.js";
import type { Where } from "./findings.js";
import { liveAgents, reservationsOn, worksUnder } from "./peers.js";
import { filesNotice, type Mentioned, namedFiles, namesOf, pathFor } from "./words.js";

/** A stop holds also while the log is locked. */
const LOGGING_MILLISECONDS = 600;

/** Whoever is about to change files. */
export interface Editor {
  /** The session's key. */
  session: string;
  agent: string | null;
  /** Its harness drops a warning before a tool, so that has to wait for the next hook. */
  isMute?: boolean | undefined;
}

export interface Verdict {
  deny?: string | undefined;
  warning?: string | undefined;
}

/** Another agent's work that a call would touch. */
export interface Harm extends Where {
  owner: string;
  /** Null for a stash whose files are not known. */
  path: string | null;
  /** Calls with the same subject are stopped once between them. */
  subject: string;
}

export interface Objection {
  harms: Harm[];
  via: string;
  /** Of the call's whole input. */
  digest: number;
  /** What the call would do, in words that go before "alice's" and after it. */
  deed: string;
  work: string;
  advice: string;
}

/** Leaves out the editor's own work and its workers', and files that it has reserved. */
export function againstOthers(harms: Harm[], { agent }: Editor, context: LiveContext): Harm[] {
  const owners = new Set(harms.map(({ owner }) => owner));
  const others = new Set([...owners].filter((owner) => owner !== agent && !worksUnder(owner, agent, context)));
  const rest = harms.filter(({ owner }) => others.has(owner));
  return [...groupBy(rest, ({ worktree }) => worktree).values()].flatMap((group) => {
    const held = reservationsOn(
      group.flatMap(({ path }) => path ?? []),
      group[0] as Harm,
      context,
    );
    return group.filter(({ path }) => held.get(path ?? "")?.agent !== agent);
  });
}

export async function stopOnce(objection: Objection, editor: Editor, context: TaskContext): Promise<Verdict> {
  const { harms, digest, advice } = objection;
  const { session } = editor;
  const [ledger, at] = [await context.ledger(), Date.now()];
  const subjects = [...new Set(harms.map(({ subject }) => subject))];
  const earlier = subjects.map((subject) => stops.find(ledger, session, subject, at));
  if (earlier.every((stop) => stop?.state === "passed")) return {};
  const isWarning = loadSettings(context.home).settings["changes.guard"] === "warn";
  // Calls that a model sent together all come before it has read the first refusal.
  const passes = isWarning || earlier.every((stop) => stop && (stop.state !== "said" || stop.digest === digest));
  for (const subject of subjects)
    stops.set(ledger, { session, subject, digest, state: passes ? "passed" : "said", at });

  const { cause, owners } = await context.query((live) => ({
    cause: causeOf(objection, namedFiles(filesOf(harms, editor.agent, live)), live),
    owners: namesOf(
      harms.map(({ owner }) => owner),
      live,
    ),
  }));
  const warning = `${cause} Postbook tells ${owners}. ${advice}`;
  const late = isWarning && editor.isMute ? warning : undefined;
  await within(LOGGING_MILLISECONDS, context.apply(recordStop, { ...objection, agent: editor.agent, passes, late }));
  if (passes) return isWarning && !late ? { warning: `Postbook: ${warning}` } : {};
  return {
    deny: `Postbook: stopped once. ${cause} ${advice} The same call again goes through, and Postbook tells ${owners}.`,
  };
}

function filesOf(harms: Harm[], reader: string | null, context: LiveContext): Mentioned[] {
  const paths = harms.flatMap(({ worktree, path }) => (path === null ? [] : pathFor(reader, worktree, path, context)));
  return [...new Set(paths)].map((path) => ({ path }));
}

function causeOf({ via, deed, work, harms }: Objection, files: string, context: LiveContext): string {
  const owners = namesOf(
    harms.map(({ owner }) => owner),
    context,
  );
  return `This ${via} would ${deed} ${owners}'s ${work}${files && ` to ${files}`}.`;
}

type Stopped = Objection & { agent: string | null; passes: boolean; late: string | undefined };

export const recordStop = internal("record_stop", (stopped: Stopped, context): Draft[] => {
  const { harms, via, deed, work, agent, passes, late } = stopped;
  const events = [...groupBy(harms, ({ worktree }) => worktree).values()].map((group): Draft => {
    const { repository, machine, worktree } = group[0] as Harm;
    const owners = [...new Set(group.map(({ owner }) => owner))];
    const paths = [...new Set(group.flatMap(({ path }) => path ?? []))].slice(0, LIMITS.reservedPaths);
    const data = { repository, machine, worktree, agent, via, owners, paths };
    return { type: passes ? "change.overridden" : "change.stopped", by: agent ?? SYSTEM, data };
  });
  if (!passes) return events;
  const who = agent ? roster.nameOf(context.tables, agent) : "a session with no name";
  const live = new Set(liveAgents(context).map(({ id }) => id));
  const told = [...groupBy(harms, ({ owner }) => owner)].filter(([owner]) => live.has(owner));
  const notices = told.map(([owner, own]) =>
    filesNotice({
      to: owner,
      subject: `${who} has gone ahead with ${via}, on ${count(own.length, "file")} of yours`,
      files: filesOf(own, owner, context),
      text: (files) =>
        `${who} was warned, and has gone ahead with its ${via}. That may ${deed} your ${work}${files && ` to ${files}`}. Look before you go on.`,
    }),
  );
  const toEditor =
    agent && late && filesNotice({ to: agent, subject: "Another agent's work", files: [], text: () => late });
  return [...events, ...notices, ...(toEditor ? [toEditor] : [])];
});
