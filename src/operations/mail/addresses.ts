import { PostbookError, quoted } from "../../errors.js";
import * as directions from "../../projections/directions.js";
import * as repositories from "../../projections/repositories.js";
import * as roster from "../../projections/roster.js";
import type { Tables } from "../../projections/runner/tables.js";
import * as teams from "../../projections/teams.js";
import { isSealed } from "../../sealed/address.js";
import { isForgotten } from "../agents/agent-view.js";
import { requireAgentId, tidyName } from "../agents/names.js";
import { requireRepository } from "../agents/placement.js";
import type { Context, DecisionContext } from "../context.js";
import { requireAddress } from "../sealed/own-address.js";
import { requireTeam } from "../teams/team.js";
import { agentInHarness, harnessNamed } from "./harness-address.js";

export interface Addressees {
  recipients: string[];
  audiences?: string[];
  named?: string[];
}

interface Audience {
  /** What the log keeps: by id, where there is one. */
  stored: string;
  members: string[];
}

const AUDIENCE = /^(repo|team|work):(.*)$/is;

export function needsPlace(to: readonly string[]): boolean {
  return to.some((address) => /^\s*@?repo:\s*\.\s*$/i.test(address) || harnessNamed(address));
}

/** Fixes who gets a message. An audience leaves the sender out, and one that reaches nobody is refused, unless it `mayBeEmpty`. */
export function resolveAddresses(
  to: readonly string[],
  context: DecisionContext,
  { isGlobal = false, mayBeEmpty = false } = {},
): Addressees {
  const named = new Set<string>();
  const reached = new Set<string>();
  const audiences = new Set<string>();
  for (const address of to) {
    const audience = audienceOf(address.trim().replace(/^@/, ""), context, isGlobal);
    if (!audience) {
      const harness = harnessNamed(address);
      const isOfHarness = harness && !roster.idOf(context.tables, tidyName(address));
      named.add(isOfHarness ? agentInHarness(harness, context) : requireParty(address, context));
      continue;
    }
    const others = audience.members.filter((agent) => agent !== context.actor.id);
    if (others.length === 0 && !mayBeEmpty) {
      throw new PostbookError(
        "no_recipients",
        `${quoted(address)} reaches no other agent, so nothing was sent.`,
        "`postbook agents` (list_agents) shows who is where. To ask the human, write to `director`.",
      );
    }
    audiences.add(audience.stored);
    for (const agent of others) reached.add(agent);
  }
  if (audiences.size === 0) return { recipients: [...named] };
  return {
    recipients: [...new Set([...named, ...reached])],
    audiences: [...audiences],
    ...(named.size > 0 && { named: [...named] }),
  };
}

/** An agent's id, or a sealed address. */
export function requireParty(raw: string, { tables }: Context): string {
  return isSealed(raw.trim()) ? requireAddress(raw) : requireAgentId(tables, raw);
}

function audienceOf(address: string, context: DecisionContext, isGlobal: boolean): Audience | undefined {
  const where = (matches: (agent: roster.Agent) => boolean): string[] =>
    roster
      .all(context.tables)
      .filter((agent) => matches(agent) && !isForgotten(agent, context))
      .map(({ id }) => id);

  if (tidyName(address) === "all") {
    requireGlobal(context, isGlobal);
    return { stored: "all", members: where((agent) => !agent.is_external) };
  }
  const [, kind, value = ""] = AUDIENCE.exec(address) ?? [];
  switch (kind?.toLowerCase()) {
    case "repo": {
      const repository = requireRepository(value, context);
      return { stored: `repo:${repository}`, members: where((agent) => agent.repository === repository) };
    }
    case "team": {
      const team = requireTeam(value, context.tables).id;
      return { stored: `team:${team}`, members: teams.slotsOf(context.tables, team).map(({ agent }) => agent) };
    }
    case "work": {
      const names = (holder: { work_item: string | null } | undefined): boolean =>
        holder?.work_item?.toLowerCase() === value.trim().toLowerCase();
      const members = where((agent) => names(agent) || names(teams.teamOf(context.tables, agent.id)));
      return { stored: `work:${value.trim()}`, members };
    }
    default:
      return undefined;
  }
}

function requireGlobal({ actor }: Context, isGlobal: boolean): void {
  if (actor.kind !== "director") {
    throw new PostbookError(
      "forbidden",
      "Only the director writes to all.",
      "Name an audience, such as repo:. or work:OWNER/REPO#N.",
    );
  }
  if (isGlobal) return;
  throw new PostbookError(
    "invalid_input",
    "A message to all reaches every agent in every repository.",
    "Confirm it with global (--global).",
  );
}

/** An audience or a board's scope, with a name in place of the id. */
export function audienceLabel(stored: string, tables: Tables): string {
  const [kind, id = ""] = stored.split(":");
  if (kind === "repo") return `repo:${repositories.nameOf(tables, id)}`;
  if (kind === "direction") return `direction:${directions.nameOf(tables, id)}`;
  return kind === "team" ? `team:${teams.nameOf(tables, id)}` : stored;
}
