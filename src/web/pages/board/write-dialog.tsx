import type { VNode } from "preact";
import { call, Refusal } from "../../data/client.js";
import { go, link } from "../../data/route.js";
import { useDraft } from "../../data/use-draft.js";
import { ChangedMeanwhile } from "../../ui/changed-meanwhile.js";
import { FormDialog } from "../../ui/form-dialog.js";

interface Props {
  scope: string;
  /** The key's latest version, unless it is new. */
  entry?: { key: string; version: number; value: string | null };
  onClose(): void;
}

export function WriteDialog({ scope, entry, onClose }: Props): VNode {
  const present = entry?.value ?? "";
  const draft = useDraft(`board ${scope} ${entry?.key ?? ""}`, { key: entry?.key ?? "", value: present });
  const isOutdated = (draft.seen.value ?? present) !== present;
  const write = async (): Promise<string> => {
    if (isOutdated)
      throw new Refusal(
        "version_conflict",
        "It has been changed meanwhile, so nothing was written.",
        "Read it, and choose Go on with mine.",
      );
    // Version 0 is refused for a key that exists.
    const if_version = entry?.value === null ? 0 : (entry?.version ?? 0);
    const { key, version } = await call(
      "boardWrite",
      { ...draft.values, scope, if_version },
      { retryKey: draft.retryKey },
    );
    go(link("board", key, { scope }));
    return `Wrote version ${version} of ${key}`;
  };
  return (
    <FormDialog
      title={`${entry ? `Edit ${entry.key}` : "New key"} in ${scope}`}
      verb="Write"
      draft={draft}
      onSubmit={write}
      onClose={onClose}
    >
      {!entry && (
        <label>
          Key
          <input required autofocus spellcheck={false} {...draft.field("key")} />
        </label>
      )}
      <label>
        Value
        <textarea class="tall" autofocus={!!entry} {...draft.field("value")} />
      </label>
      <ChangedMeanwhile draft={draft} name="value" present={present} />
    </FormDialog>
  );
}
