import type { RenderableProps, VNode } from "preact";
import type { AgentView } from "../../operations/agents/agent-view.js";
import { link } from "../data/route.js";
import { Badge, StatusBadge } from "./badge.js";
import { DIRECTOR } from "./words.js";

const HUES = [25, 65, 110, 155, 195, 235, 295, 340];

/** An agent has the same colour on every page. */
export function hueOf(name: string): { "--hue": number } {
  const sum = [...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 9973, 0);
  return { "--hue": name === DIRECTOR ? 265 : (HUES[sum % HUES.length] as number) };
}

export function Avatar({ name }: { name: string }): VNode {
  return (
    <span class="avatar" style={hueOf(name)} aria-hidden="true">
      {[...name][0]}
    </span>
  );
}

export function AgentState({ agent }: { agent: AgentView }): VNode {
  if (agent.retired) return <Badge>retired</Badge>;
  if (agent.activity === "asking") return <Badge tone="bad">at a prompt</Badge>;
  if (agent.activity === "failed") return <Badge tone="bad">failed</Badge>;
  if (agent.activity === "interrupted") return <Badge tone="warn">interrupted</Badge>;
  if (agent.activity === "busy") return <StatusBadge status="working" />;
  return <StatusBadge status={agent.online ? agent.status : "offline"} />;
}

/** An agent on one line. In the past, only the status that it published is known. */
export function AgentLine({ agent, isPast, children }: RenderableProps<{ agent: AgentView; isPast?: boolean }>): VNode {
  return (
    <a class="row" href={link("team", agent.name)}>
      <Avatar name={agent.name} />
      <span class="grow">
        <strong>{agent.name}</strong>
        <span class="muted clip">{agent.task ?? agent.role ?? "No task published"}</span>
        {children}
      </span>
      {isPast ? <StatusBadge status={agent.status} /> : <AgentState agent={agent} />}
    </a>
  );
}
