import type { VNode } from "preact";
import type { AgentStanding } from "../../../operations/director/roster-status.js";
import { call } from "../../data/client.js";
import { go, link, type Route } from "../../data/route.js";
import { useAction } from "../../data/use-action.js";
import { useQuery } from "../../data/use-query.js";
import { AgentState, Avatar } from "../../ui/agent.js";
import { Badge } from "../../ui/badge.js";
import { Empty } from "../../ui/empty.js";
import { Loaded, Problem } from "../../ui/loaded.js";
import { Page, Section } from "../../ui/page.js";
import { Tabs } from "../../ui/tabs.js";
import { count, grouped } from "../../ui/words.js";
import { AgentDrawer } from "./agent-drawer.js";
import { Teams } from "./teams.js";
import { wakeStateOf } from "./wake-state.js";

export function TeamPage({ id, params }: Route): VNode {
  const status = useQuery("rosterStatus", { all: !!params.all }, { keepsPrevious: true });
  const { agents = [], paused = false } = status.data ?? {};
  const { run, isBusy, error } = useAction();
  const byTeam = params.by === "team";
  const groups = grouped(agents, ({ team, repo }) => (byTeam ? (team ?? "No team") : (repo ?? "No repository")));
  const chosen = agents.find(({ name }) => name === id);
  const view = (changes: Route["params"]): string => link("team", undefined, { ...params, ...changes });

  const togglePause = async (): Promise<string> =>
    (await call("pauseWaking", { paused: !paused })).paused ? "Waking is paused" : "Waking goes on";
  const actions = (
    <>
      <Tabs
        label="Group by"
        tabs={[
          { title: "By repository", href: view({ by: undefined }), isCurrent: !byTeam },
          { title: "By team", href: view({ by: "team" }), isCurrent: byTeam },
        ]}
      />
      <button type="button" disabled={isBusy} onClick={() => run(togglePause)}>
        {paused ? "Resume waking" : "Pause waking"}
      </button>
    </>
  );
  const note = `${count(agents.length, "agent")}, ${agents.filter(({ online }) => online).length} online`;

  return (
    <Page title="Team" note={note} actions={actions}>
      <Problem error={error} />
      {paused && <p class="notice warn">Waking is paused. Mail is still stored, and agents see it when they check.</p>}
      <Loaded from={status}>
        {() => (
          <>
            {id && !chosen && (
              <Problem
                error={{
                  message: `${id} is not among these agents.`,
                  hint: params.all ? "" : "It may be retired; see below.",
                }}
              />
            )}
            {groups.map(([title, members]) => (
              <Section key={title} title={title}>
                <div class="card">
                  {members.map((agent) => (
                    <AgentRow key={agent.id} agent={agent} href={link("team", agent.name, params)} isPaused={paused} />
                  ))}
                </div>
              </Section>
            ))}
            {agents.length === 0 && (
              <Empty icon="team" title="No agents yet">
                <a href={link("install")}>Install Postbook in a harness</a>, and each session joins by itself.
              </Empty>
            )}
            <a class="small" href={view({ all: params.all ? undefined : "1" })}>
              {params.all ? "Hide" : "Show"} retired and long-offline agents
            </a>
            <Teams agents={agents} />
          </>
        )}
      </Loaded>
      {chosen && <AgentDrawer key={id} agent={chosen} isPaused={paused} onClose={() => go(view({}))} />}
    </Page>
  );
}

function AgentRow({ agent, href, isPaused }: { agent: AgentStanding; href: string; isPaused: boolean }): VNode {
  const { name, role, team, harness, task, work_item, waiting_for, unread, owed, stale, session } = agent;
  return (
    <a class="row agent" href={href}>
      <Avatar name={name} />
      <span>
        <strong>{name}</strong> <AgentState agent={agent} />
        <span class="muted clip">{[role, team && `team ${team}`, harness].filter(Boolean).join(" · ")}</span>
      </span>
      <span>
        <span class={task ? "clip" : "clip muted"}>{task ?? "No task published"}</span>
        <span class="muted clip">{work_item}</span>
      </span>
      <span class="cluster">
        {waiting_for.length > 0 && <Badge tone="warn">waits for {waiting_for.join(", ")}</Badge>}
        {unread > 0 && <Badge tone="info">{unread} unread</Badge>}
        {owed > 0 && <Badge>{owed} owed</Badge>}
        {stale > 0 && <Badge tone="bad">{stale} stale</Badge>}
      </span>
      <span class="muted small">{wakeStateOf(session, isPaused)}</span>
    </a>
  );
}
