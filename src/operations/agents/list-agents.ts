import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import * as teams from "../../projections/teams.js";
import { briefly } from "../brief.js";
import { fitResult, jsonLength, Room } from "../fit.js";
import { FLAG, TEXT } from "../input/fields.js";
import { query } from "../operation.js";
import { parseCursor } from "../paging.js";
import { filterInSteps, mapInSteps, type Steps } from "../steps.js";
import { requireTeam } from "../teams/team.js";
import { type AgentView, agentView, briefAgent, isForgotten } from "./agent-view.js";
import { placeForRepo, requireRepository } from "./placement.js";
import { standInTask } from "./stand-in-task.js";

/** Room for the fields beside the list: the caller's name, counts and a cursor that holds a name. */
const BESIDE_CHARACTERS = 200;
/** Of an agent that needs a page to itself, all but the charter may take this share. */
const PROFILE_SHARE = 0.5;
/** An agent's place in the order, and how much of its charter has been given. */
const CURSOR = /^([01]:[^:]+):(\d{1,9})$/;

export interface AgentList {
  /** Those who are online come first. */
  agents: (AgentView & { truncated?: true })[];
  agents_omitted?: number;
  /** After an agent that is `truncated`, the next page has it again, with the rest of its charter. */
  next_cursor?: string;
  /** How many were left out for having been offline for a week. */
  long_offline?: number;
  you: string | null;
  unread: number;
}

export const listAgents = query({
  name: "list_agents",
  description: "Who you can write to, where each works and on what.",
  access: "anyone",
  openTo: ["session", "actor", "account", "reader"],
  tool: { group: "mail", order: 3, effect: "reads" },
  fields: {
    repo: { ...TEXT, description: "Name, or . for yours" },
    team: TEXT,
    all: { ...FLAG, description: "Also the long offline" },
    cursor: TEXT,
  },
  usesPlace: placeForRepo,

  *run(input, context): Steps<AgentList> {
    const { tables, actor } = context;
    const repository = input.repo === undefined ? undefined : requireRepository(input.repo, context);
    const team = input.team === undefined ? undefined : requireTeam(input.team, tables).id;
    const everyone = roster
      .all(tables)
      .filter((agent) => repository === undefined || agent.repository === repository)
      .filter((agent) => team === undefined || teams.slotOf(tables, agent.id)?.team === team)
      .filter((agent) => input.all || !agent.is_retired);
    const listed = yield* filterInSteps(everyone, (agent) => input.all || team || !isForgotten(agent, context));
    const agents = yield* mapInSteps(listed, ({ id }) => {
      const view = agentView(id, context);
      return { ...view, task: view.task ?? standInTask(id, context) };
    });
    agents.sort((left, right) => (placeOf(left) < placeOf(right) ? -1 : 1));
    return {
      ...pageOf(agents, input.cursor, context.resultCharacters - BESIDE_CHARACTERS),
      ...(agents.length < everyone.length && { long_offline: everyone.length - agents.length }),
      you: roster.byId(tables, actor.id)?.name ?? null,
      unread: inbox.unreadCount(tables, actor.id),
    };
  },

  brief: ({ agents, long_offline, you }, _input, context) => ({
    agents: agents.map((agent) => briefAgent(agent, context)),
    ...briefly({ long_offline, you }),
  }),
});

function placeOf({ online, name }: AgentView): string {
  return `${online ? 0 : 1}:${name}`;
}

function pageOf(
  all: AgentView[],
  cursor: string | undefined,
  characters: number,
): Pick<AgentList, "agents" | "agents_omitted" | "next_cursor"> {
  const [from = "", given = 0] = parseCursor(cursor, CURSOR) ?? [];
  const offsetOf = (agent: AgentView): number => (placeOf(agent) === from ? Number(given) : 0);
  const rest = all
    .filter((agent) => placeOf(agent) >= from)
    .map((agent) =>
      offsetOf(agent) > 0 ? { ...agent, charter: agent.charter?.slice(offsetOf(agent)) ?? null } : agent,
    );
  const following = (count: number): Partial<AgentList> | undefined => {
    const next = rest[count];
    return next && { agents_omitted: rest.length - count, next_cursor: `${placeOf(next)}:0` };
  };
  const agents = new Room(characters).takeLeading(rest);
  const [first] = rest;
  if (!first || agents.length > 0) return { agents, ...following(agents.length) };

  const profile = fitResult({ ...first, charter: null }, characters * PROFILE_SHARE);
  const charter = first.charter && new Room(characters - jsonLength(profile)).takeStart(first.charter);
  if (charter === first.charter) return { agents: [{ ...profile, charter }], ...following(1) };
  const next_cursor = `${placeOf(first)}:${offsetOf(first) + (charter?.length ?? 0)}`;
  return { agents: [{ ...profile, charter, truncated: true }], ...following(1), next_cursor };
}
