import type { VNode } from "preact";
import type { HarnessState, Preview } from "../../../harnesses/setup/preview.js";
import { json, Refusal } from "../../data/client.js";
import { useLoad } from "../../data/use-query.js";
import { Confirm } from "../../ui/dialog.js";
import { Diff } from "../../ui/diff.js";
import { Loaded, Problem } from "../../ui/loaded.js";

export interface Change {
  state: HarnessState;
  action: "install" | "uninstall";
}

interface Props extends Change {
  onDone(outcome: Preview): void;
  onClose(): void;
}

export function PreviewDialog({ state: { harness, title }, action, onDone, onClose }: Props): VNode {
  const post = (dry_run: boolean): Promise<Preview> => json(`harnesses/${action}`, { body: { harness, dry_run } });
  const preview = useLoad(`${action} ${harness}`, () => post(true), { isLive: false });
  const [verb, heading] = action === "install" ? ["Install", "Install in"] : ["Uninstall", "Uninstall from"];

  const apply = async (): Promise<string> => {
    const outcome = await post(false);
    if (outcome.fault) throw new Refusal(outcome.fault.code, outcome.fault.message, outcome.fault.hint);
    onDone(outcome);
    return `${title}: ${action}ed`;
  };
  return (
    <Confirm
      title={`${heading} ${title}?`}
      verb={verb}
      isDisabled={!preview.data?.changes.length}
      onConfirm={apply}
      onClose={onClose}
    >
      <Loaded from={preview}>
        {({ changes, fault }) => (
          <>
            <Problem error={fault} />
            {!fault && (
              <p class="muted">{changes.length > 0 ? "These lines will change." : "Nothing needs to change."}</p>
            )}
            {changes.map(({ path, lines }) => (
              <div key={path} class="stack tight">
                <code class="path">{path}</code>
                <Diff lines={lines} />
              </div>
            ))}
          </>
        )}
      </Loaded>
    </Confirm>
  );
}
