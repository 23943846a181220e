import { Fragment, type VNode } from "preact";
import { useState } from "preact/hooks";
import type { AgentStanding } from "../../../operations/director/roster-status.js";
import { link } from "../../data/route.js";
import { AgentState } from "../../ui/agent.js";
import { Dialog } from "../../ui/dialog.js";
import { relativeTime } from "../../ui/words.js";
import { composing } from "../mail/compose.js";
import { Reassign, Rename, Restore, Retire } from "./agent-dialogs.js";
import { Profile } from "./profile.js";
import { Waking } from "./waking.js";

const DIALOGS = { "Reassign its work…": Reassign, "Rename…": Rename, "Retire…": Retire, "Restore…": Restore };

type Verb = keyof typeof DIALOGS;

interface Props {
  agent: AgentStanding;
  isPaused: boolean;
  onClose(): void;
}

export function AgentDrawer({ agent, isPaused, onClose }: Props): VNode {
  // A dialog is about the agent as it was when that opened.
  const [opened, setOpened] = useState<{ verb: Verb; agent: AgentStanding }>();
  const verbs: Verb[] = agent.retired ? ["Restore…"] : ["Reassign its work…", "Rename…", "Retire…"];
  const ChosenDialog = opened && DIALOGS[opened.verb];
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
        <a class="button" href={link("timeline", undefined, { agent: agent.name })}>
          Follow it on the timeline
        </a>
        {verbs.map((each) => (
          <button key={each} type="button" onClick={() => setOpened({ verb: each, agent })}>
            {each}
          </button>
        ))}
      </div>
      <Profile agent={agent} />
      <Waking agent={agent} isPaused={isPaused} />
      {ChosenDialog && <ChosenDialog agent={opened.agent} onClose={() => setOpened(undefined)} />}
    </Dialog>
  );
}
