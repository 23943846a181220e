import type { VNode } from "preact";
import type { EngineName } from "../../../events/catalog.js";
import { json } from "../../data/client.js";
import { type Draft, useDraft } from "../../data/use-draft.js";
import { type Loading, useLoad } from "../../data/use-query.js";
import type { bind } from "../../ui/form.js";
import { Problem } from "../../ui/loaded.js";

const COMMAND = "command";

interface Machine {
  engines: { name: EngineName; present: boolean }[];
  /** Where agents have worked. */
  folders: string[];
}

export function useMachine(): Loading<Machine> {
  return useLoad("engines", (signal) => json<Machine>("engines", { signal }), { isLive: false });
}

type FolderProps = { machine?: Machine; required?: boolean } & ReturnType<typeof bind>;

export function FolderField({ machine, ...input }: FolderProps): VNode {
  return (
    <>
      <label>
        Folder
        <input list="folders" placeholder="~/code/shop" spellcheck={false} {...input} />
      </label>
      <datalist id="folders">
        {machine?.folders.map((path) => (
          <option key={path} value={path} />
        ))}
      </datalist>
    </>
  );
}

export type Order = { name: string; task: string; cwd: string; engine: string; line: string; skips: boolean };

/** Until something is chosen, it has the first known folder and the first engine that is installed. */
export function useOrder(key: string): { machine: Loading<Machine>; draft: Draft<Order> } {
  const machine = useMachine();
  const engine = machine.data?.engines.find(({ present }) => present)?.name ?? COMMAND;
  const cwd = machine.data?.folders[0] ?? "";
  return { machine, draft: useDraft<Order>(key, { name: "", task: "", cwd, engine, line: "", skips: false }) };
}

/** What to run: an engine, or a line for the shell. */
export function programOf({
  engine,
  line,
  skips,
}: Order): { engine: EngineName; skip_permissions: boolean } | { command: string[] } {
  return engine === COMMAND
    ? { command: ["sh", "-c", line] }
    : { engine: engine as EngineName, skip_permissions: skips };
}

export function ProgramFields({ machine: { data, error }, draft }: ReturnType<typeof useOrder>): VNode {
  return (
    <>
      <Problem error={error} />
      <label>
        Engine
        <select class="wide" {...draft.field("engine")}>
          {data?.engines.map(({ name, present }) => (
            <option key={name} value={name} disabled={!present}>
              {present ? name : `${name} (not installed)`}
            </option>
          ))}
          <option value={COMMAND}>A plain command</option>
        </select>
      </label>
      {draft.values.engine === COMMAND ? (
        <label key="command">
          Command
          <input
            required
            placeholder="A line for sh, such as npm run dev"
            spellcheck={false}
            {...draft.field("line")}
          />
        </label>
      ) : (
        <label key="skips" class="check">
          <input type="checkbox" {...draft.check("skips")} />
          Skip its permission prompts, so that it runs any command without asking
        </label>
      )}
    </>
  );
}
