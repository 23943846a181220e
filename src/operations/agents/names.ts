import { distance } from "fastest-levenshtein";
import { PostbookError, quoted } from "../../errors.js";
import { DIRECTOR, SYSTEM } from "../../events/catalog.js";
import { LIMITS } from "../../limits.js";
import { normalize } from "../../normalize.js";
import * as roster from "../../projections/roster.js";
import type { Tables } from "../../projections/runner/tables.js";

const NAME = /^[a-z0-9][a-z0-9._-]*$/;
const RESERVED = [DIRECTOR, SYSTEM, "all"];
const SUFFIX_ROOM = 6;

export function tidyName(name: string): string {
  return name.trim().replace(/^@/, "").toLowerCase();
}

/** A name that an agent or a team may be given. */
export function newName(raw: string): string {
  const name = tidyName(raw);
  if (name.length > LIMITS.nameCharacters) {
    throw new PostbookError(
      "too_large",
      `The name is over the limit of ${LIMITS.nameCharacters} characters.`,
      "Shorten it.",
    );
  }
  if (RESERVED.includes(name)) throw new PostbookError("forbidden", `The name ${name} is reserved.`, "Choose another.");
  if (NAME.test(name)) return name;
  throw new PostbookError(
    "invalid_input",
    `${quoted(raw)} is not a valid name.`,
    "Use letters, digits, dots, dashes and underscores, starting with a letter or a digit.",
  );
}

/** A free name made from a folder's, with a number added if that is needed. */
export function nameFromFolder(folder: string, fallback: string, isTaken: (name: string) => boolean): string {
  const stem =
    normalize(folder, "NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .replace(/[^a-z0-9._-]+/g, "-")
      .replace(/^[._-]+|(?<!-)-+$/g, "")
      .slice(0, LIMITS.nameCharacters - SUFFIX_ROOM) || fallback;
  let name = stem;
  for (let number = 2; isTaken(name) || RESERVED.includes(name); number++) name = `${stem}-${number}`;
  return name;
}

/** A hint that offers the known names nearest to a mistyped one. */
export function suggest(name: string, known: string[], otherwise: string): string {
  const typed = name.slice(0, LIMITS.nameCharacters);
  const nearest = known
    .map((candidate) => ({ candidate, cost: candidate.startsWith(typed) ? 1 : distance(typed, candidate) }))
    .sort((left, right) => left.cost - right.cost)
    .slice(0, 3);
  const close = nearest.filter(({ cost }) => cost <= Math.max(2, typed.length / 3));
  if (close.length > 0) return `Did you mean ${close.map(({ candidate }) => candidate).join(" or ")}?`;
  return nearest.length > 0
    ? `The nearest ${nearest.length === 1 ? "is" : "are"} ${nearest.map(({ candidate }) => candidate).join(", ")}. ${otherwise}`
    : otherwise;
}

export function requireAgent(tables: Tables, raw: string): roster.Agent {
  return roster.byId(tables, requireAgentId(tables, raw)) as roster.Agent;
}

export function requireAgentId(tables: Tables, raw: string): string {
  const name = tidyName(raw);
  const id = roster.idOf(tables, name);
  if (id) return id;
  const known = [
    ...roster
      .all(tables)
      .filter((other) => !other.is_retired)
      .map((other) => other.name),
    DIRECTOR,
  ];
  throw new PostbookError(
    "unknown_agent",
    `No agent is named ${quoted(name)}.`,
    suggest(name, known, "`postbook agents` (list_agents) shows them all; `postbook claim NAME` makes a new one."),
  );
}

/** Nobody reads a retired agent's mail, so nothing may be left for it. */
export function refuseRetired(agent: string, tables: Tables): void {
  if (!roster.fieldOf(tables, agent, "is_retired")) return;
  const name = roster.nameOf(tables, agent);
  throw new PostbookError(
    "unknown_agent",
    `${name} is retired.`,
    `Choose another agent, or have the director run \`postbook retire --undo ${name}\`.`,
  );
}
