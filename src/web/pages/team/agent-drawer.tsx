import { Fragment, type VNode } from "preact";
import { useState } from "preact/hooks";
import type { AgentStanding } from "../../../operations/director/team-status.js";
import { call } from "../../data/client.js";
import { link } from "../../data/route.js";
import { useAction } from "../../data/use-action.js";
import { AgentState } from "../../ui/agent.js";
import { Confirm, Dialog } from "../../ui/dialog.js";
import { bind, Form } from "../../ui/form.js";
import { Problem } from "../../ui/loaded.js";
import { Section } from "../../ui/page.js";
import { count, relativeTime } from "../../ui/words.js";
import { composing } from "../mail/compose.js";
import { Waking } from "./waking.js";

interface Props {
  agent: AgentStanding;
  agents: AgentStanding[];
  isPaused: boolean;
  onClose(): void;
}

export function AgentDrawer({ agent, agents, isPaused, onClose }: Props): VNode {
  const [isReassigning, setIsReassigning] = useState(false);
  const heirs = agents.filter(({ id, retired }) => id !== agent.id && !retired).map(({ name }) => name);
  const facts = Object.entries({
    Task: agent.task,
    "Work item": agent.work_item,
    "Waits for": agent.waiting_for.join(", "),
    Mail: `${agent.unread} unread, ${agent.owed} owed, ${agent.stale} stale`,
    Repository: agent.repo,
    Branch: agent.branch,
    Harness: [agent.harness, agent.activity].filter(Boolean).join(", "),
    "Last seen": relativeTime(agent.last_seen),
  }).filter(([, value]) => value);

  return (
    <Dialog title={agent.name} isDrawer onClose={onClose}>
      <dl class="facts">
        <dt>Status</dt>
        <dd>
          <AgentState agent={agent} />
        </dd>
        {facts.map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
      <div class="cluster">
        <button type="button" onClick={() => composing.set({ to: agent.name })}>
          Write
        </button>
        <a class="button" href={link("mail", undefined, { agent: agent.name })}>
          See its mail
        </a>
        <button type="button" disabled={heirs.length === 0} onClick={() => setIsReassigning(true)}>
          Reassign its work…
        </button>
      </div>
      <Profile agent={agent} />
      <Waking agent={agent} isPaused={isPaused} />
      {isReassigning && <Reassign from={agent.name} heirs={heirs} onClose={() => setIsReassigning(false)} />}
    </Dialog>
  );
}

function Profile({ agent }: { agent: AgentStanding }): VNode {
  const [role, setRole] = useState(agent.role ?? "");
  const [charter, setCharter] = useState(agent.charter ?? "");
  const { run, isBusy, error } = useAction();
  const isChanged = role.trim() !== (agent.role ?? "") || charter.trim() !== (agent.charter ?? "");
  const save = async (): Promise<string> => {
    await call("profile", { agent: agent.name, role, charter });
    return "Saved";
  };
  return (
    <Section title="Profile">
      <Form onSubmit={() => run(save)}>
        <label>
          Role
          <input placeholder="Such as reviewer" {...bind(role, setRole)} />
        </label>
        <label>
          Charter
          <textarea
            rows={3}
            placeholder="What it is responsible for, and what it leaves alone"
            {...bind(charter, setCharter)}
          />
        </label>
        <Problem error={error} />
        <div class="cluster">
          <button type="submit" class="primary" disabled={isBusy || !isChanged}>
            Save
          </button>
        </div>
      </Form>
    </Section>
  );
}

function Reassign({ from, heirs, onClose }: { from: string; heirs: string[]; onClose(): void }): VNode {
  const [to, setTo] = useState(heirs[0] ?? "");
  const reassign = async (): Promise<string> => {
    const { messages, reservations } = await call("reassign", { from, to });
    return `Moved ${count(messages, "message")} and ${count(reservations.length, "reservation")} to ${to}`;
  };
  return (
    <Confirm title={`Reassign ${from}'s work`} verb="Reassign" onConfirm={reassign} onClose={onClose}>
      <p>Its unread mail, open work and reservations move, and everyone concerned is told.</p>
      <select aria-label="Agent that takes over" {...bind(to, setTo)}>
        {heirs.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </Confirm>
  );
}
