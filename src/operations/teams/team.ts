import { PostbookError, quoted } from "../../errors.js";
import * as roster from "../../projections/roster.js";
import type { Tables } from "../../projections/runner/tables.js";
import * as teams from "../../projections/teams.js";
import { suggest, tidyName } from "../agents/names.js";

export function requireTeam(raw: string, tables: Tables): teams.Team {
  const name = tidyName(raw).replace(/^team:\s*/, "");
  const all = teams.all(tables);
  const team = all.find((candidate) => candidate.name === name);
  if (team) return team;
  const known = all.map((other) => other.name);
  throw new PostbookError(
    "not_found",
    `No team is named ${quoted(name)}.`,
    suggest(name, known, "The director makes one with `postbook team create`."),
  );
}

/** Stops a caller from becoming this agent, if it is a slot or an external actor. */
export function refuseTakeover(agent: string, tables: Tables): void {
  const name = roster.nameOf(tables, agent);
  if (roster.fieldOf(tables, agent, "is_external"))
    throw new PostbookError(
      "forbidden",
      `${name} is an external actor, and acts only through its token.`,
      "Choose another name.",
    );
  const team = teams.teamOf(tables, agent);
  if (!team) return;
  throw new PostbookError(
    "forbidden",
    `${name} is a slot of the team ${team.name}, and only the session that the director gave it to can act as it.`,
    `Act under another name, and ask the director for \`postbook team bind ${name} YOUR_NAME\`.`,
  );
}
