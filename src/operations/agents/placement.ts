import { PostbookError, quoted } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import { NOWHERE } from "../../machine/nowhere.js";
import type { Place } from "../../machine/place.js";
import * as repositories from "../../projections/repositories.js";
import * as roster from "../../projections/roster.js";
import type { Context, DecisionContext } from "../context.js";
import { task } from "../operation.js";
import { nameFromFolder, suggest, tidyName } from "./names.js";

/**
 * The repository of a place, with the events that make it and its aliases known. A decision about
 * several places passes what it has `decided` so far, since the tables do not hold that yet.
 */
export function ensureRepository(
  place: Place,
  { tables, newId }: DecisionContext,
  decided: Draft[] = [],
): { id: string; drafts: Draft[] } {
  const pending = decided.flatMap((draft) => {
    if (draft.type === "repository.registered") return { ...draft.data, repository: draft.id };
    return draft.type === "repository.aliased" ? { ...draft.data, name: "" } : [];
  });
  const owners = place.aliases.map(
    (alias) =>
      repositories.idOfAliases(tables, [alias]) ?? pending.find(({ aliases }) => aliases.includes(alias))?.repository,
  );
  const known = owners.find((owner) => owner !== undefined);
  const aliases = place.aliases.filter((_, index) => owners[index] === undefined);
  if (known) {
    const drafts: Draft[] =
      aliases.length > 0 ? [{ type: "repository.aliased", data: { repository: known, aliases } }] : [];
    return { id: known, drafts };
  }
  const id = newId();
  const isTaken = (name: string): boolean =>
    !!repositories.idOfName(tables, name) || pending.some((other) => other.name === name);
  const name = nameFromFolder(place.repositoryName, "repo", isTaken);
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
export function requireRepository(raw: string, context: Context): string {
  const { tables, actor } = context;
  const name = tidyName(raw);
  const id =
    name === "."
      ? (repositoryHere(context) ?? roster.byId(tables, actor.id)?.repository)
      : repositories.idOfName(tables, name);
  if (id) return id;
  const known = repositories.all(tables).map((repository) => repository.name);
  const notHere =
    context.place === NOWHERE
      ? "This call comes from no folder, so `.` names no repository."
      : "No agent has worked in this repository yet.";
  throw new PostbookError(
    "not_found",
    name === "." ? notHere : `No repository is named ${quoted(name)}.`,
    suggest(name === "." ? "" : name, known, "`postbook agents` (list_agents) shows each agent's repository."),
  );
}

/** For an operation with a `repo` filter, which needs the caller's place only to read `.`. */
export function placeForRepo({ repo }: { repo?: string | undefined }): "any" | undefined {
  return repo?.trim() === "." ? "any" : undefined;
}

/** A place that the log remembers, for a decision that cannot ask git. */
export function rememberedPlace(
  { repository, worktree, branch }: { repository: string | null; worktree: string; branch: string | null },
  { tables }: Context,
): Place {
  const aliases = repositories.aliasesOf(tables, repository);
  return { cwd: worktree, worktree, branch, head: null, repositoryName: "", aliases };
}

/** The same context, as if the caller stood where this agent does. */
export function standingWith(agentId: string, context: DecisionContext): DecisionContext {
  const agent = roster.byId(context.tables, agentId);
  return agent?.worktree
    ? { ...context, place: rememberedPlace({ ...agent, worktree: agent.worktree }, context) }
    : context;
}

/** The repository that the caller stands in, if it is known. */
export function repositoryHere({ tables, place }: Context): string | undefined {
  return repositories.idOfAliases(tables, place?.aliases ?? []);
}

export interface Located {
  repository: string;
  folder: string | null;
  branch: string | null;
  drafts: Draft[];
}

/** By a known repository's name, or else by a folder that the operation has had surveyed. */
export function locateRepository(repo: string, context: DecisionContext, decided: Draft[] = []): Located {
  const { tables, survey } = context;
  const named = repositories.idOfName(tables, tidyName(repo));
  if (named) {
    const resident = roster.all(tables).find((agent) => agent.repository === named);
    return { repository: named, folder: resident?.worktree ?? null, branch: resident?.branch ?? null, drafts: [] };
  }
  const place = survey?.folders.get(repo);
  if (!place) {
    throw new PostbookError(
      "not_found",
      `${quoted(repo)} is neither a known repository nor a folder.`,
      "Give the folder's path, or a name from the REPO column of `postbook agents`.",
    );
  }
  const { id, drafts } = ensureRepository(place, context, decided);
  return { repository: id, folder: place.worktree, branch: place.branch, drafts };
}

/** Where a folder is. A call from there then need not ask git again. */
export const placeOf = task("place_of", (folder: string, { locate }) => locate(folder, "any"));
