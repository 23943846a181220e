import { normalize } from "../../normalize.js";
import type { Site } from "../../projections/changes.js";
import * as launches from "../../projections/launches.js";
import * as repositories from "../../projections/repositories.js";
import type { Reservation } from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import { presenceOf } from "../agents/agent-view.js";
import type { LiveContext } from "../context.js";
import { covering } from "../files/covering.js";

/** The agents that have a running session on this machine. */
export function liveAgents(context: LiveContext): roster.Agent[] {
  const { tables, presence } = context;
  const here = sessions.allOpen(tables).filter(({ process }) => !presence.isElsewhere(process));
  return [...new Set(here.map(({ agent }) => agent))]
    .map((id) => roster.byId(tables, id) as roster.Agent)
    .filter((agent) => presenceOf(agent, context).liveness !== "dead");
}

/** An agent that is alone in its repository is told nothing, and stopped by nothing. */
export function isAlone(agent: string | null, repository: string | undefined, context: LiveContext): boolean {
  // A submodule is a repository of its own, which agents work in from outside.
  const own = [repository, agent && roster.fieldOf(context.tables, agent, "repository")];
  return !liveAgents(context).some((other) => other.id !== agent && other.repository && own.includes(other.repository));
}

/** Whether an agent was dispatched by this one, or by one of its workers. */
export function worksUnder(worker: string, agent: string | null, { tables }: LiveContext): boolean {
  let launch = launches.latestOf(tables, worker);
  do launch = launches.byId(tables, launch?.parent);
  while (launch && launch.agent !== agent);
  return launch !== undefined;
}

/** Each of these files with the exclusive reservation that guards it in this worktree. */
export function reservationsOn(
  paths: string[],
  { worktree, repository }: Pick<Site, "worktree"> & { repository: string },
  context: LiveContext,
): Map<string, Reservation> {
  const root = { repository, worktree, ignores_case: context.place?.ignoresCase };
  const typed = new Map(paths.map((path) => [normalize(path, "NFC"), path]));
  return new Map(
    (paths.length > 0 ? covering([...typed.keys()], root, context) : [])
      .filter(({ held }) => !held.shared && Date.parse(held.expires_at) > context.now)
      .filter(({ held, isHere }) => isHere || repositories.isStrict(context.tables, held.repository))
      .map(({ file, held }) => [typed.get(file) as string, held]),
  );
}
