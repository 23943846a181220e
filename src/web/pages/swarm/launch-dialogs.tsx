import type { VNode } from "preact";
import type { LaunchView } from "../../../operations/swarm/launch-view.js";
import { call } from "../../data/client.js";
import { go, link } from "../../data/route.js";
import type { Draft } from "../../data/use-draft.js";
import { FormDialog } from "../../ui/form-dialog.js";
import { FolderField, type Order, ProgramFields, programOf, useOrder } from "./order-fields.js";
import { requireStarted } from "./started.js";

async function show({ launch }: { launch: LaunchView }, draft: Draft<Order>): Promise<string> {
  // An edit renews the retry key, with which a second try would get the failed launch again.
  draft.set("task", draft.values.task);
  await requireStarted([launch.agent]);
  go(link("swarm", launch.id));
  return `Launched ${launch.agent}`;
}

export function LaunchDialog({ onClose }: { onClose(): void }): VNode {
  const { machine, draft } = useOrder("launch");
  const { name, task, cwd } = draft.values;
  const input = { name, cwd: cwd.trim(), ...programOf(draft.values), ...(task.trim() && { task }) };
  const submit = async (): Promise<string> => show(await call("launch", input, { retryKey: draft.retryKey }), draft);
  return (
    <FormDialog title="Launch an agent" verb="Launch" draft={draft} onSubmit={submit} onClose={onClose}>
      <label>
        Name
        <input required autofocus placeholder="api" spellcheck={false} {...draft.field("name")} />
      </label>
      <FolderField machine={machine.data} required {...draft.field("cwd")} />
      <ProgramFields machine={machine} draft={draft} />
      <label>
        Task
        <textarea placeholder="Optional. It arrives as mail." {...draft.field("task")} />
      </label>
    </FormDialog>
  );
}

export function SwarmDialog({ direction, onClose }: { direction?: string; onClose(): void }): VNode {
  const { machine, draft } = useOrder(`swarm ${direction ?? ""}`);
  const { task, cwd } = draft.values;
  const input = { task, ...programOf(draft.values), ...(direction ? { direction } : { cwd: cwd.trim() }) };
  const submit = async (): Promise<string> =>
    show(await call("startSwarm", input, { retryKey: draft.retryKey }), draft);
  const title = direction ? `Start a swarm in ${direction}` : "Start a swarm";
  return (
    <FormDialog title={title} verb="Start" draft={draft} onSubmit={submit} onClose={onClose}>
      <label>
        Task
        <textarea
          class="tall"
          required
          autofocus
          placeholder="An orchestrator plans it, and dispatches workers to suit its size."
          {...draft.field("task")}
        />
      </label>
      {!direction && <FolderField machine={machine.data} required {...draft.field("cwd")} />}
      <ProgramFields machine={machine} draft={draft} />
    </FormDialog>
  );
}
