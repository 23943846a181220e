import type { VNode } from "preact";
import type { AgentAtWork, Digest } from "../../../operations/director/digest.js";
import { link } from "../../data/route.js";
import { AgentLine } from "../../ui/agent.js";
import { Badge, StatusBadge } from "../../ui/badge.js";
import { Time } from "../../ui/time.js";
import { count } from "../../ui/words.js";

function AtWork({ agent }: { agent: AgentAtWork }): VNode {
  const { activity, activity_since, waiting_for, work, work_omitted, files } = agent;
  return (
    <>
      <AgentLine agent={agent}>
        {activity_since && (
          <span class="muted clip">
            {activity === "asking" ? "at a prompt" : activity} since <Time value={activity_since} />
            {waiting_for.length > 0 && `, waiting for ${waiting_for.join(", ")}`}
          </span>
        )}
      </AgentLine>
      {work.map(({ id, type, from, status, subject }) => (
        <a key={id} class="row slim" href={link("mail", id)}>
          <StatusBadge status={status} />
          <span class="grow clip">{subject}</span>
          <span class="muted">
            {from}'s {type}
          </span>
        </a>
      ))}
      {work_omitted > 0 && (
        <a class="row slim muted" href={link("mail", undefined, { agent: agent.name, open: 1 })}>
          and {work_omitted} more
        </a>
      )}
      {Object.entries(files)
        .filter(([, some]) => some.count > 0)
        .map(([state, some]) => (
          <a key={state} class="row slim" href={link("files")}>
            <Badge tone={state === "lost" ? "bad" : "plain"}>
              {state} {count(some.count, "file")}
            </Badge>
            <span class="grow clip">
              {[...some.paths, ...(some.count > some.paths.length ? ["…"] : [])].join(", ")}
            </span>
          </a>
        ))}
    </>
  );
}

export function DigestCard({ digest, alerted }: { digest: Digest; alerted: (string | null)[] }): VNode {
  const { repo, agents, messages, outcomes, outcomes_omitted, board_keys, guard_refusals } = digest;
  const crashed = digest.crashed.filter((name) => !alerted.includes(name));
  const isShownAsWork = ({ id, agent }: Digest["outcomes"][number]): boolean =>
    agents.some(({ name, work }) => name === agent && work.some((item) => item.id === id));
  const totals = [
    count(messages, "message"),
    ...(board_keys.length > 0 ? [count(board_keys.length, "board key")] : []),
    ...(guard_refusals > 0 ? [count(guard_refusals, "guard refusal")] : []),
    ...(digest.overridden_stops > 0 ? [count(digest.overridden_stops, "overridden stop")] : []),
  ];
  return (
    <div class="card">
      <header class="card-head">
        <h3 class="grow">{repo ?? "No repository"}</h3>
        {crashed.length > 0 && <Badge tone="bad">crashed: {crashed.join(", ")}</Badge>}
        <span class="muted">{totals.join(" · ")}</span>
      </header>
      {agents.map((agent) => (
        <AtWork key={agent.id} agent={agent} />
      ))}
      {outcomes
        .filter((outcome) => !isShownAsWork(outcome))
        .map(({ id, agent, status, subject }) => (
          <a key={`${id} ${agent}`} class="row slim" href={link("mail", id)}>
            <StatusBadge status={status} />
            <span class="grow clip">{subject}</span>
            <span class="muted">{agent}</span>
          </a>
        ))}
      {outcomes_omitted > 0 && (
        <a class="row slim muted" href={link("timeline", undefined, { type: "work" })}>
          and {count(outcomes_omitted, "earlier outcome")}
        </a>
      )}
    </div>
  );
}
