import type { VNode } from "preact";
import type { AgentView } from "../../../operations/agents/agent-view.js";
import { call } from "../../data/client.js";
import { useAction } from "../../data/use-action.js";
import { useDraft } from "../../data/use-draft.js";
import { ChangedMeanwhile } from "../../ui/changed-meanwhile.js";
import { Discard, Form } from "../../ui/form.js";
import { Problem } from "../../ui/loaded.js";
import { Section } from "../../ui/page.js";

export function Profile({ agent }: { agent: AgentView }): VNode {
  const present = { role: agent.role ?? "", charter: agent.charter ?? "" };
  const draft = useDraft(`profile ${agent.id}`, present);
  const { run, isBusy, error } = useAction();
  const save = async (): Promise<string> => {
    await call("profile", {
      agent: agent.name,
      ...draft.edits,
      if_role: draft.seen.role,
      if_charter: draft.seen.charter,
    });
    draft.discard();
    return "Saved";
  };
  return (
    <Section title="Profile">
      <Form onSubmit={() => run(save)}>
        <label>
          Role
          <input placeholder="Such as reviewer" {...draft.field("role")} />
        </label>
        <ChangedMeanwhile draft={draft} name="role" present={present.role} />
        <label>
          Charter
          <textarea
            rows={3}
            placeholder="What it is responsible for, and what it leaves alone"
            {...draft.field("charter")}
          />
        </label>
        <ChangedMeanwhile draft={draft} name="charter" present={present.charter} />
        <Problem error={error} />
        <div class="cluster">
          <button type="submit" class="primary" disabled={isBusy || !draft.isEdited}>
            Save
          </button>
          <Discard draft={draft} />
        </div>
      </Form>
    </Section>
  );
}
