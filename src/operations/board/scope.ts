import { PostbookError, quoted } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import type { Place } from "../../machine/place.js";
import * as directions from "../../projections/directions.js";
import * as teams from "../../projections/teams.js";
import { ensureRepository, repositoryHere, requireRepository } from "../agents/placement.js";
import type { Context, DecisionContext } from "../context.js";
import { LABEL, TEXT } from "../input/fields.js";
import { requireTeam } from "../teams/team.js";

const GLOBAL = "global";
export const KEY = { ...LABEL, minLength: 1 } as const;
export const SCOPE = { ...TEXT, description: "Default your repository; repo:NAME, team:NAME, global" } as const;

/** The scope of a repository that nothing has happened in yet. It holds no key. */
const UNKNOWN = "repo:";

function isHere(scope: string | undefined): boolean {
  return /^(repo:\s*\.)?$/i.test(scope?.trim() ?? "");
}

export function placeForScope({ scope }: { scope?: string | undefined }): "any" | undefined {
  return isHere(scope) ? "any" : undefined;
}

export function tidyKey(key: string): string {
  if (key.trim() !== "") return key.trim();
  throw new PostbookError("invalid_input", "The key is empty.", "Name one, such as plan or api/port.");
}

/** A scope as the log keeps it, by id. */
export function scopeOf(typed: string | undefined, context: Context): string {
  if (context.actor.kind === "external")
    throw new PostbookError("forbidden", "An external actor has no access to the board.", "Ask an agent by mail.");
  const direction = typed?.trim() ? undefined : directions.inWorktree(context.tables, context.place?.worktree);
  if (direction) return `direction:${direction.id}`;
  if (typed === undefined || isHere(typed)) return `${UNKNOWN}${repositoryHere(context) ?? ""}`;
  const [, kind, name = ""] = /^(global$|repo:|team:|direction:)(.*)/s.exec(typed.trim().toLowerCase()) ?? [];
  if (kind === GLOBAL) return GLOBAL;
  if (kind === "repo:") return kind + requireRepository(name, context);
  const named = kind === "direction:" && directions.idOfName(context.tables, name.trim());
  if (named) return kind + named;
  if (kind === "team:") return kind + requireTeam(name, context.tables).id;
  throw new PostbookError(
    "invalid_input",
    `${quoted(typed)} is not a scope.`,
    "Write repo:NAME, team:NAME, direction:NAME or global, or leave it out for this repository.",
  );
}

/** The same for a write, with the events that make the caller's repository known. */
export function ensureScope(typed: string | undefined, context: DecisionContext): { scope: string; drafts: Draft[] } {
  const scope = scopeOf(typed, context);
  if (scope !== UNKNOWN) return { scope, drafts: [] };
  const { id, drafts } = ensureRepository(context.place as Place, context);
  return { scope: `repo:${id}`, drafts };
}

/** The scopes that an agent's search covers. */
export function ownScopes(repository: string | null | undefined, context: Context): string[] {
  if (context.actor.kind === "external") return [];
  const team = teams.slotOf(context.tables, context.actor.id)?.team;
  const direction = directions.inWorktree(context.tables, context.place?.worktree)?.id;
  return [
    GLOBAL,
    ...(direction ? [`direction:${direction}`] : []),
    ...(repository ? [`repo:${repository}`] : []),
    ...(team ? [`team:${team}`] : []),
  ];
}
