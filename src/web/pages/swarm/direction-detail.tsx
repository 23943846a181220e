import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { DirectionDiff } from "../../../operations/directions/diff-direction.js";
import type { DirectionView } from "../../../operations/directions/direction.js";
import type { Removed } from "../../../operations/directions/remove-direction.js";
import { json } from "../../data/client.js";
import { go, link } from "../../data/route.js";
import { useLoad } from "../../data/use-query.js";
import { ConflictRows } from "../../ui/conflicts.js";
import { Confirm } from "../../ui/dialog.js";
import { Loaded } from "../../ui/loaded.js";
import { count } from "../../ui/words.js";
import { SwarmDialog } from "./launch-dialogs.js";
import { Patch } from "./patch.js";

export function DirectionDetail({ direction: { name, branch, base, worktree } }: { direction: DirectionView }): VNode {
  const path = `directions/${encodeURIComponent(name)}`;
  const diff = useLoad(path, (signal) => json<DirectionDiff>(`${path}/diff`, { signal }));
  const [dialog, setDialog] = useState<"swarm" | "merge" | "remove">();
  /** That of the changes that were on show when Merge was chosen. */
  const [seen, setSeen] = useState<string>();
  const [commit, setCommit] = useState(false);
  const [force, setForce] = useState(false);
  const uncommitted = diff.data?.uncommitted.length ?? 0;
  const conflicts = diff.data && diff.data.conflicts.length + diff.data.skipped.length > 0 && (
    <section class="card" aria-label="Conflicts">
      <ConflictRows {...diff.data} />
    </section>
  );
  const close = (): void => {
    setDialog(undefined);
    setCommit(false);
    setForce(false);
  };

  const merge = async (): Promise<string> => {
    const { checked } = await json<{ checked: boolean }>(`${path}/merge`, { body: { commit, if_digest: seen } });
    return `Merged ${name} into ${base}${checked ? ", and its check passed" : ""}`;
  };
  const remove = async (): Promise<string> => {
    const { kept_branch, kept_folder, kept_because } = await json<Removed>(`${path}/remove`, { body: { force } });
    go(link("swarm", undefined, { view: "directions" }));
    if (kept_folder) return `Removed ${name}. ${kept_folder} is still there, because ${kept_because}`;
    return kept_branch ? `Removed ${name}, and kept the unmerged branch ${kept_branch}` : `Removed ${name}`;
  };
  return (
    <>
      <header class="cluster">
        <div class="grow heading">
          <h2 class="subject">{name}</h2>
          <p class="muted clip" title={worktree}>
            {branch} · {worktree}
          </p>
        </div>
        <button type="button" onClick={() => setDialog("swarm")}>
          Start a swarm here
        </button>
        <button type="button" onClick={() => setDialog("remove")}>
          Remove
        </button>
        <button
          type="button"
          disabled={!diff.data?.files.length}
          onClick={() => {
            setSeen(diff.data?.digest);
            setDialog("merge");
          }}
        >
          Merge
        </button>
      </header>
      {conflicts}
      <Loaded from={diff}>{(changes) => <Patch {...changes} base={base} />}</Loaded>
      {dialog === "swarm" && <SwarmDialog direction={name} onClose={close} />}
      {dialog === "merge" && (
        <Confirm
          title={`Merge ${name} into ${base}?`}
          verb="Merge"
          isDisabled={uncommitted > 0 && !commit}
          onConfirm={merge}
          onClose={close}
        >
          <p>
            If it conflicts with {base}, nothing is merged and you are told which files. If the repository has a check,
            that runs first, so keep this page open.
          </p>
          {conflicts}
          {uncommitted > 0 && (
            <label class="check">
              <input type="checkbox" checked={commit} onChange={() => setCommit(!commit)} />
              Commit {count(uncommitted, "uncommitted file")} first
            </label>
          )}
        </Confirm>
      )}
      {dialog === "remove" && (
        <Confirm title={`Remove ${name}?`} verb="Remove" onConfirm={remove} onClose={close}>
          <p>
            This deletes <code>{worktree}</code>, unless it has uncommitted work. The branch stays if any of it is
            unmerged.
          </p>
          <label class="check">
            <input type="checkbox" checked={force} onChange={() => setForce(!force)} />
            Also delete what git does not keep, such as ignored files
          </label>
        </Confirm>
      )}
    </>
  );
}
