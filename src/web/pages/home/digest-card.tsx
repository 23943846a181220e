import type { VNode } from "preact";
import type { Digest } from "../../../operations/director/digest.js";
import { link } from "../../data/route.js";
import { AgentLine } from "../../ui/agent.js";
import { Badge, StatusBadge } from "../../ui/badge.js";
import { count } from "../../ui/words.js";

export function DigestCard({ digest }: { digest: Digest }): VNode {
  const { repo, agents, messages, outcomes, outcomes_omitted, board_keys, crashed, guard_refusals } = digest;
  const totals = [
    count(messages, "message"),
    ...(board_keys.length > 0 ? [count(board_keys.length, "board key")] : []),
    ...(guard_refusals > 0 ? [count(guard_refusals, "guard refusal")] : []),
  ];
  return (
    <div class="card">
      <header class="card-head">
        <h3 class="grow">{repo ?? "No repository"}</h3>
        {crashed.length > 0 && <Badge tone="bad">crashed: {crashed.join(", ")}</Badge>}
        <span class="muted">{totals.join(" · ")}</span>
      </header>
      {agents.map((agent) => (
        <AgentLine key={agent.id} agent={agent} />
      ))}
      {outcomes.map(({ id, agent, status, subject }) => (
        <a key={`${id} ${agent}`} class="row slim" href={link("mail", id)}>
          <StatusBadge status={status} />
          <span class="grow clip">{subject}</span>
          <span class="muted">{agent}</span>
        </a>
      ))}
      {outcomes_omitted > 0 && <p class="row slim muted">and {count(outcomes_omitted, "earlier outcome")}</p>}
    </div>
  );
}
