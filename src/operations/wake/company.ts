import { count, someOf } from "../../phrases.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import { harnessOf, onlineAgents } from "../agents/agent-view.js";
import { liveAgents } from "../changes/peers.js";
import { quotedName } from "../changes/words.js";
import type { QueryContext } from "../context.js";
import { isAbandoned } from "../files/conflicts.js";

const NAMED_AGENTS = 6;
const NAMED_PATHS = 5;

/** Who else is here and what they hold, in names and a few paths. Their tasks and reasons are their own words. */
export function company(context: QueryContext): string[] {
  const { tables, actor } = context;
  const { repository, worktree, branch } = roster.byId(tables, actor.id) as roster.Agent;
  const online = onlineAgents(context).filter(({ id }) => id !== actor.id);
  const holders = reservations.holdersIn(tables, repository ?? "").filter((id) => id !== actor.id);
  const held = new Map(holders.map((id) => [id, heldBy(id, repository, context)]));
  const here = new Set([
    ...holders.filter((id) => held.get(id)?.length),
    ...online.filter((agent) => agent.repository === repository).map(({ id }) => id),
  ]);
  const elsewhere = online.filter(({ id }) => !here.has(id)).map(({ name }) => name);
  const sharing = liveAgents(context).filter((other) => other.id !== actor.id && other.worktree === worktree);

  let room = NAMED_PATHS;
  const describe = (id: string): string => {
    const agent = roster.byId(tables, id) as roster.Agent;
    const paths = held.get(id) ?? [];
    const named = Math.min(paths.length, room, Math.ceil(NAMED_PATHS / held.size));
    room -= named;
    const holding =
      paths.length > 0 && `holds ${named > 0 ? someOf(paths, named, quotedName) : count(paths.length, "path")}`;
    const facts = [harnessOf(agent, tables), agent.worktree !== worktree && "in another worktree", holding].filter(
      Boolean,
    );
    return facts.length > 0 ? `${agent.name} (${facts.join("; ")})` : agent.name;
  };
  return [
    here.size > 0
      ? `Also in this repository: ${someOf([...here], NAMED_AGENTS, describe)}. Reserve files before you edit them.`
      : "No other agent is in this repository now.",
    elsewhere.length > 0 && `In other repositories: ${someOf(elsewhere, NAMED_AGENTS)}.`,
    sharing.length > 0 &&
      (branch || context.place?.head) &&
      `You share this checkout with ${someOf(sharing, NAMED_AGENTS, ({ name }) => name)}. Commit by path (\`git commit -- PATH\`), and never stash, reset or clean all of it. list_changes shows whose changes are whose.`,
  ].filter((line) => typeof line === "string");
}

function heldBy(agent: string, repository: string | null, context: QueryContext): string[] {
  const own = reservations.heldBy(context.tables, agent).filter((each) => each.repository === repository);
  return own
    .filter((each) => Date.parse(each.expires_at) > context.now && !isAbandoned(each, context))
    .map(({ path }) => path);
}
