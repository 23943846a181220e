import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Retired } from "../../../operations/agents/retire.js";
import type { AgentStanding } from "../../../operations/director/roster-status.js";
import { call } from "../../data/client.js";
import { go, link } from "../../data/route.js";
import { useDraft } from "../../data/use-draft.js";
import { useQuery } from "../../data/use-query.js";
import { Confirm } from "../../ui/dialog.js";
import { FormDialog } from "../../ui/form-dialog.js";
import { HeirField } from "../../ui/heir.js";
import { Loaded } from "../../ui/loaded.js";
import { count } from "../../ui/words.js";

interface Props {
  agent: AgentStanding;
  onClose(): void;
}

export function Reassign({ agent: { name: from, owed: if_owed, unread }, onClose }: Props): VNode {
  const [to, setTo] = useState("");
  const owed = useQuery("listWork", {}).data?.work.filter((piece) => piece.to.includes(from)) ?? [];
  const reassign = async (): Promise<string> => {
    const { messages, reservations } = await call("reassign", { from, to, if_owed });
    return `Moved ${count(messages, "message")} and ${count(reservations.length, "reservation")} to ${to}`;
  };
  return (
    <FormDialog title={`Reassign ${from}'s work`} verb="Reassign" onSubmit={reassign} onClose={onClose}>
      <p>
        Its {count(unread, "unread message")}, {count(if_owed, "piece")} of open work and its reservations move, and
        everyone concerned is told.
      </p>
      <HeirField value={to} holders={[from]} askers={owed.map((piece) => piece.from)} onChoose={setTo} />
    </FormDialog>
  );
}

export function Rename({ agent, onClose }: Props): VNode {
  const draft = useDraft(`name ${agent.id}`, { name: agent.name });
  const rename = async (): Promise<string> => {
    const { name } = (await call("rename", { agent: agent.name, ...draft.values })).agent;
    go(link("team", name));
    return `${agent.name} is ${name} now`;
  };
  return (
    <FormDialog title={`Rename ${agent.name}`} verb="Rename" draft={draft} onSubmit={rename} onClose={onClose}>
      <label>
        New name
        <input required autofocus spellcheck={false} {...draft.field("name")} />
      </label>
      <p class="muted">Its mail stays, and the old name forwards.</p>
    </FormDialog>
  );
}

function holdingsOf({ retired: [had] }: Retired): string {
  return `${count(had?.pending ?? 0, "piece")} of open work and ${count(had?.reservations ?? 0, "reservation")}`;
}

export function Retire({ agent: { name }, onClose }: Props): VNode {
  const plan = useQuery("retire", { agents: [name], dry_run: true }, { isLive: false });
  const retire = async (): Promise<string> => {
    const seen = plan.data?.retired[0];
    const done = await call("retire", {
      agents: [name],
      if_pending: seen?.pending,
      if_reservations: seen?.reservations,
    });
    go(link("team"));
    return `Retired ${name}, which had ${holdingsOf(done)}`;
  };
  return (
    <Confirm title={`Retire ${name}?`} verb="Retire" isDisabled={!plan.data} onConfirm={retire} onClose={onClose}>
      <Loaded from={plan}>{(data) => <p>This ends {holdingsOf(data)}. Its mail and history stay.</p>}</Loaded>
    </Confirm>
  );
}

export function Restore({ agent: { name }, onClose }: Props): VNode {
  const restore = async (): Promise<string> => {
    await call("restore", { agents: [name] });
    return `${name} is back`;
  };
  return (
    <Confirm title={`Restore ${name}?`} verb="Restore" onConfirm={restore} onClose={onClose}>
      <p>It comes back with its mail. Work that was closed stays closed.</p>
    </Confirm>
  );
}
