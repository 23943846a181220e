import { PostbookError, quoted } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import * as repositories from "../../projections/repositories.js";
import * as roster from "../../projections/roster.js";
import type { Context, DecisionContext, Place } from "../context.js";
import { nameFromFolder, suggest, tidyName } from "./names.js";

/** The repository that the caller stands in, with the events that make it and its aliases known. */
export function ensureRepository(place: Place, { tables, newId }: DecisionContext): { id: string; drafts: Draft[] } {
  const known = repositories.idOfAliases(tables, place.aliases);
  const aliases = place.aliases.filter((alias) => !repositories.idOfAliases(tables, [alias]));
  if (known) {
    const drafts: Draft[] =
      aliases.length > 0 ? [{ type: "repository.aliased", data: { repository: known, aliases } }] : [];
    return { id: known, drafts };
  }
  const id = newId();
  const name = nameFromFolder(place.repositoryName, "repo", (taken) => !!repositories.idOfName(tables, taken));
  return { id, drafts: [{ type: "repository.registered", id, data: { name, aliases } }] };
}

/** Puts an agent where the caller stands. */
export function moveHere(agentId: string, context: DecisionContext): Draft[] {
  if (!context.place) return [];
  const { worktree, branch } = context.place;
  const { id: repository, drafts } = ensureRepository(context.place, context);
  const agent = roster.byId(context.tables, agentId);
  if (agent?.repository === repository && agent.worktree === worktree && agent.branch === branch) return drafts;
  return [...drafts, { type: "agent.moved", data: { agent: agentId, repository, worktree, branch } }];
}

/** A repository by name. `.` is the one that the caller stands in, or else the caller's own. */
export function requireRepository(raw: string, { tables, place, actor }: Context): string {
  const name = tidyName(raw);
  const id =
    name === "."
      ? (repositories.idOfAliases(tables, place?.aliases ?? []) ?? roster.byId(tables, actor.id)?.repository)
      : repositories.idOfName(tables, name);
  if (id) return id;
  const known = repositories.all(tables).map((repository) => repository.name);
  throw new PostbookError(
    "not_found",
    name === "." ? "No agent has worked in this repository yet." : `No repository is named ${quoted(name)}.`,
    suggest(name === "." ? "" : name, known, "`postbook agents` (list_agents) shows each agent's repository."),
  );
}
