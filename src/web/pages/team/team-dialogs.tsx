import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { EngineName } from "../../../events/catalog.js";
import type { AgentStanding } from "../../../operations/director/roster-status.js";
import type { SlotView, TeamView } from "../../../operations/teams/list-teams.js";
import { call } from "../../data/client.js";
import { useDraft } from "../../data/use-draft.js";
import { Confirm } from "../../ui/dialog.js";
import { bind } from "../../ui/form.js";
import { FormDialog } from "../../ui/form-dialog.js";
import { count } from "../../ui/words.js";
import { FolderField, useMachine } from "../swarm/order-fields.js";

interface Closes {
  onClose(): void;
}

export function NewTeam({ taken, onClose }: Closes & { taken: string[] }): VNode {
  const draft = useDraft("team", { name: "", work_item: "" });
  const create = async (): Promise<string> => {
    const { name } = (await call("defineTeam", { ...draft.edits, name: draft.values.name })).team;
    return taken.includes(name) ? `The team ${name} was there already` : `Created the team ${name}`;
  };
  return (
    <FormDialog title="New team" verb="Create" draft={draft} onSubmit={create} onClose={onClose}>
      <label>
        Name
        <input required autofocus placeholder="checkout" spellcheck={false} {...draft.field("name")} />
      </label>
      <label>
        Work item
        <input placeholder="Optional, such as shop#7" {...draft.field("work_item")} />
      </label>
    </FormDialog>
  );
}

export function AddSlot({ team, onClose }: Closes & { team: TeamView }): VNode {
  const { data: machine } = useMachine();
  const draft = useDraft(`slot ${team.id}`, { name: "", role: "", charter: "", repo: "", harness: "" });
  const add = async (): Promise<string> => {
    const slot = { ...draft.edits, name: draft.values.name, harness: draft.edits.harness as EngineName | undefined };
    const if_slots = team.slots.map(({ name }) => name);
    const { slots } = (await call("defineTeam", { name: team.name, slots: [slot], if_slots })).team;
    return `${team.name} has ${count(slots.length, "slot")}`;
  };
  return (
    <FormDialog title={`Add a slot to ${team.name}`} verb="Add" draft={draft} onSubmit={add} onClose={onClose}>
      <label>
        Name
        <input required autofocus placeholder="A new name, or an agent's" spellcheck={false} {...draft.field("name")} />
      </label>
      <label>
        Role
        <input placeholder="Such as reviewer" {...draft.field("role")} />
      </label>
      <label>
        Charter
        <textarea placeholder="What it is responsible for" {...draft.field("charter")} />
      </label>
      <FolderField machine={machine} {...draft.field("repo")} />
      <label>
        Harness
        <select class="wide" {...draft.field("harness")}>
          <option value="">Any</option>
          {machine?.engines.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
    </FormDialog>
  );
}

export function BindSlot({ slot, agents, onClose }: Closes & { slot: SlotView; agents: AgentStanding[] }): VNode {
  const [session, setSession] = useState("");
  const [force, setForce] = useState(false);
  const running = agents.flatMap((agent) => (agent.id !== slot.id && agent.session) || []);
  const submit = async (): Promise<string> => {
    const { agent, was } = await call("bindSlot", { slot: slot.name, session, force });
    return `The session acts as ${agent.name} now${was?.unread ? `, and leaves ${was.name} ${count(was.unread, "unread message")}` : ""}`;
  };
  return (
    <FormDialog title={`Bind a session to ${slot.name}`} verb="Bind" onSubmit={submit} onClose={onClose}>
      <label>
        Session
        <select class="wide" required {...bind(session, setSession)}>
          <option value="">{running.length > 0 ? "Choose one" : "No other session is running"}</option>
          {running.map(({ id, agent, harness }) => (
            <option key={id} value={id}>{`${agent} (${harness})`}</option>
          ))}
        </select>
      </label>
      {slot.online && (
        <label class="check">
          <input type="checkbox" checked={force} onChange={() => setForce(!force)} />
          Take the slot from the session that has it
        </label>
      )}
    </FormDialog>
  );
}

export function Remove({ team, slot, onClose }: Closes & { team: TeamView; slot?: string }): VNode {
  const what = slot ? `${slot} from ${team.name}` : `the team ${team.name}`;
  const slots = team.slots.map(({ name }) => name);
  const remove = async (): Promise<string> => {
    await call("removeTeam", { team: team.name, ...(slot ? { slot } : { if_slots: slots }) });
    return `Removed ${what}`;
  };
  return (
    <Confirm title={`Remove ${what}?`} verb="Remove" onConfirm={remove} onClose={onClose}>
      {!slot && <p>It has {slots.length > 0 ? `these slots: ${slots.join(", ")}` : "no slots"}.</p>}
      <p>The agents and their mail stay, as ordinary agents.</p>
    </Confirm>
  );
}
