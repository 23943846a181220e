import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { EngineName } from "../../../events/catalog.js";
import { json } from "../../data/client.js";
import { type Loading, useLoad } from "../../data/use-query.js";
import { bind } from "../../ui/form.js";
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

/** Until something is typed, it holds the first known folder. */
export function useFolder(machine?: Machine): { cwd: string; field: VNode } {
  const [typed, setTyped] = useState<string>();
  const folder = typed ?? machine?.folders[0] ?? "";
  const field = (
    <>
      <label>
        Folder
        <input list="folders" required placeholder="~/code/shop" spellcheck={false} {...bind(folder, setTyped)} />
      </label>
      <datalist id="folders">
        {machine?.folders.map((path) => (
          <option key={path} value={path} />
        ))}
      </datalist>
    </>
  );
  return { cwd: folder.trim(), field };
}

type Program = { engine: EngineName; skip_permissions: boolean } | { command: string[] };

/** What to run: an engine, or a line for the shell. */
export function useProgram({ data, error }: Loading<Machine>): { program: Program; fields: VNode } {
  const [chosen, setChosen] = useState<string>();
  const [line, setLine] = useState("");
  const [skips, setSkips] = useState(false);
  const engine = chosen ?? data?.engines.find(({ present }) => present)?.name ?? COMMAND;
  const fields = (
    <>
      <Problem error={error} />
      <label>
        Engine
        <select class="wide" {...bind(engine, setChosen)}>
          {data?.engines.map(({ name, present }) => (
            <option key={name} value={name} disabled={!present}>
              {present ? name : `${name} (not installed)`}
            </option>
          ))}
          <option value={COMMAND}>A plain command</option>
        </select>
      </label>
      {engine === COMMAND ? (
        <label key="command">
          Command
          <input
            required
            placeholder="A line for sh, such as npm run dev"
            spellcheck={false}
            {...bind(line, setLine)}
          />
        </label>
      ) : (
        <label key="skips" class="check">
          <input type="checkbox" checked={skips} onChange={() => setSkips(!skips)} />
          Skip its permission prompts, so that it runs any command without asking
        </label>
      )}
    </>
  );
  const program =
    engine === COMMAND ? { command: ["sh", "-c", line] } : { engine: engine as EngineName, skip_permissions: skips };
  return { program, fields };
}
