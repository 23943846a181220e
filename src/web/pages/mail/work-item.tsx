import type { VNode } from "preact";
import type { AgentView } from "../../../operations/agents/agent-view.js";
import { link } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { AgentLine } from "../../ui/agent.js";
import { Section } from "../../ui/page.js";
import { composing } from "./compose.js";
import { ThreadRow } from "./thread-list.js";

/** Who is on a work item, and what is still open in it. */
export function WorkItem({ item, agents }: { item: string; agents: AgentView[] }): VNode {
  const teams = useQuery("listTeams", {}).data?.teams ?? [];
  const { threads: open, next_before } = useQuery("listThreads", { work_item: item, open: true }).data ?? {};
  const isOnIt = (holder?: { work_item: string | null }): boolean =>
    holder?.work_item?.toLowerCase() === item.toLowerCase();
  const members = agents.filter((agent) => isOnIt(agent) || isOnIt(teams.find(({ name }) => name === agent.team)));
  return (
    <>
      <header class="cluster">
        <h2 class="grow subject">{item}</h2>
        <button type="button" onClick={() => composing.set({ to: `work:${item}` })}>
          Write to its agents
        </button>
      </header>
      <Section title="Agents">
        <div class="card">
          {members.map((agent) => (
            <AgentLine key={agent.id} agent={agent} />
          ))}
          {members.length === 0 && <p class="row muted">No agent is on it now.</p>}
        </div>
      </Section>
      <Section title="Open work">
        <div class="card">
          {open?.map((thread) => (
            <ThreadRow key={thread.id} thread={thread} href={link("mail", thread.id, { work: item })} />
          ))}
          {next_before && (
            <a class="row" href={link("mail", undefined, { work: item, open: 1, before: next_before })}>
              Older open work
            </a>
          )}
          {open?.length === 0 && <p class="row muted">Every request and handoff is closed.</p>}
        </div>
      </Section>
    </>
  );
}
