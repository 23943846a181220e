import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { DirectionView } from "../../../operations/directions/direction.js";
import { json } from "../../data/client.js";
import { go, link, type Route } from "../../data/route.js";
import { useFirst } from "../../data/use-first.js";
import { useQuery } from "../../data/use-query.js";
import { Badge } from "../../ui/badge.js";
import { Empty } from "../../ui/empty.js";
import { FormDialog } from "../../ui/form-dialog.js";
import { Loaded } from "../../ui/loaded.js";
import { DirectionDetail } from "./direction-detail.js";
import { FolderField, useOrder } from "./order-fields.js";

const VIEW = { view: "directions" };
const EXPLANATION = "A direction is a line of work with its own git worktree, branch and board.";

export function Directions({ id }: Route): VNode {
  const loading = useQuery("listDirections", {});
  const [isCreating, setIsCreating] = useState(false);
  const first = useFirst(loading.data?.directions.map(({ name }) => name));
  const shown = loading.data?.directions.find(({ name }) => name === (id ?? first));
  const create = (
    <button type="button" onClick={() => setIsCreating(true)}>
      New direction
    </button>
  );
  return (
    <>
      <Loaded from={loading}>
        {({ directions }) =>
          directions.length === 0 ? (
            <Empty icon="branch" title="There are no directions">
              {EXPLANATION}
              <span class="offer">{create}</span>
            </Empty>
          ) : (
            <div class={id ? "split slim has-detail" : "split slim"}>
              <nav class="card list" aria-label="Directions">
                {directions.map(({ name, repo, base, merged }) => (
                  <a key={name} class="row lines" href={link("swarm", name, VIEW)} aria-current={name === shown?.name}>
                    <strong class="clip">{name}</strong>
                    <span>{merged && <Badge tone="good">merged</Badge>}</span>
                    <span class="muted clip snippet">
                      {repo}, from {base}
                    </span>
                  </a>
                ))}
                <div class="row">{create}</div>
              </nav>
              <div class="detail stack tight">
                <a class="back" href={link("swarm", undefined, VIEW)}>
                  ← All directions
                </a>
                {shown ? (
                  <DirectionDetail key={shown.id} direction={shown} />
                ) : (
                  <p class="loading">There is no such direction.</p>
                )}
              </div>
            </div>
          )
        }
      </Loaded>
      {isCreating && <CreateDialog onClose={() => setIsCreating(false)} />}
    </>
  );
}

function CreateDialog({ onClose }: { onClose(): void }): VNode {
  const { machine, draft } = useOrder("direction");
  const { name, cwd } = draft.values;
  const submit = async (): Promise<string> => {
    const { direction } = await json<{ direction: DirectionView }>("directions", { body: { name, cwd: cwd.trim() } });
    go(link("swarm", direction.name, VIEW));
    return `Created ${direction.worktree}`;
  };
  return (
    <FormDialog title="New direction" verb="Create" draft={draft} onSubmit={submit} onClose={onClose}>
      <p class="muted">{EXPLANATION} It starts from the branch that the folder is on.</p>
      <label>
        Name
        <input required autofocus placeholder="saved-cards" spellcheck={false} {...draft.field("name")} />
      </label>
      <FolderField machine={machine.data} required {...draft.field("cwd")} />
    </FormDialog>
  );
}
