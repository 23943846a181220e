import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AgentStanding } from "../../../operations/director/roster-status.js";
import type { SlotView, TeamView } from "../../../operations/teams/list-teams.js";
import { useQuery } from "../../data/use-query.js";
import { AgentState } from "../../ui/agent.js";
import { Loaded } from "../../ui/loaded.js";
import { Section } from "../../ui/page.js";
import { AddSlot, BindSlot, NewTeam, Remove } from "./team-dialogs.js";

type Opened =
  | { dialog: "new" }
  | { dialog: "add" | "remove"; team: TeamView; slot?: SlotView }
  | { dialog: "bind"; slot: SlotView };

export function Teams({ agents }: { agents: AgentStanding[] }): VNode {
  const list = useQuery("listTeams", {});
  const [opened, setOpened] = useState<Opened>();
  const close = (): void => setOpened(undefined);
  const button = (words: string, opens: Opened): VNode => (
    <button type="button" onClick={() => setOpened(opens)}>
      {words}
    </button>
  );
  return (
    <Section
      title="Teams"
      note="A slot is a name and a role that wait for a session"
      actions={button("New team", { dialog: "new" })}
    >
      <Loaded from={list}>
        {({ teams }) =>
          teams.map((team) => (
            <section key={team.id} class="card" aria-label={`Slots of ${team.name}`}>
              <header class="card-head">
                <h3>{team.name}</h3>
                <span class="muted grow">{team.work_item}</span>
                {button("Add a slot", { dialog: "add", team })}
                {button("Remove the team", { dialog: "remove", team })}
              </header>
              {team.slots.map((slot) => (
                <div key={slot.id} class="row wraps">
                  <span class="grow">
                    <strong>{slot.name}</strong> <AgentState agent={slot} />
                    <span class="muted clip">{[slot.role, slot.harness, slot.folder].filter(Boolean).join(" · ")}</span>
                  </span>
                  {button("Bind a session", { dialog: "bind", slot })}
                  {button("Remove", { dialog: "remove", team, slot })}
                </div>
              ))}
            </section>
          ))
        }
      </Loaded>
      {opened?.dialog === "new" && <NewTeam taken={list.data?.teams.map(({ name }) => name) ?? []} onClose={close} />}
      {opened?.dialog === "add" && <AddSlot team={opened.team} onClose={close} />}
      {opened?.dialog === "bind" && <BindSlot slot={opened.slot} agents={agents} onClose={close} />}
      {opened?.dialog === "remove" && <Remove team={opened.team} slot={opened.slot?.name} onClose={close} />}
    </Section>
  );
}
