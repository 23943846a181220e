import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { call } from "../../data/client.js";
import { go, link } from "../../data/route.js";
import { bind } from "../../ui/form.js";
import { FormDialog } from "../../ui/form-dialog.js";
import { useFolder, useMachine, useProgram } from "./order-fields.js";

export function LaunchDialog({ onClose }: { onClose(): void }): VNode {
  const [name, setName] = useState("");
  const [task, setTask] = useState("");
  const machine = useMachine();
  const { program, fields } = useProgram(machine);
  const { cwd, field } = useFolder(machine.data);
  const submit = async (): Promise<string> => {
    const { launch } = await call("launch", { name, cwd, ...program, ...(task.trim() && { task }) });
    go(link("swarm", launch.id));
    return `Launched ${launch.agent}`;
  };
  return (
    <FormDialog title="Launch an agent" verb="Launch" onSubmit={submit} onClose={onClose}>
      <label>
        Name
        <input required autofocus placeholder="api" spellcheck={false} {...bind(name, setName)} />
      </label>
      {field}
      {fields}
      <label>
        Task
        <textarea placeholder="Optional. It arrives as mail." {...bind(task, setTask)} />
      </label>
    </FormDialog>
  );
}

export function SwarmDialog({ direction, onClose }: { direction?: string; onClose(): void }): VNode {
  const [task, setTask] = useState("");
  const machine = useMachine();
  const { program, fields } = useProgram(machine);
  const { cwd, field } = useFolder(machine.data);
  const input = { task, ...program, ...(direction ? { direction } : { cwd }) };
  // Sending it again after a lost answer must not start a second orchestrator.
  const retryKey = useMemo(() => crypto.randomUUID(), [JSON.stringify(input)]);
  const submit = async (): Promise<string> => {
    const { launch } = await call("startSwarm", input, { retryKey });
    go(link("swarm", launch.id));
    return `Launched ${launch.agent}`;
  };
  const title = direction ? `Start a swarm in ${direction}` : "Start a swarm";
  return (
    <FormDialog title={title} verb="Start" onSubmit={submit} onClose={onClose}>
      <label>
        Task
        <textarea
          class="tall"
          required
          autofocus
          placeholder="An orchestrator plans it, and dispatches workers to suit its size."
          {...bind(task, setTask)}
        />
      </label>
      {!direction && field}
      {fields}
    </FormDialog>
  );
}
