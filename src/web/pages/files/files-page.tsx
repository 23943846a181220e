import type { VNode } from "preact";
import { useQuery } from "../../data/use-query.js";
import { ConflictRows } from "../../ui/conflicts.js";
import { Loaded } from "../../ui/loaded.js";
import { Page, Section } from "../../ui/page.js";
import { Changes } from "./changes.js";
import { LostWork } from "./lost-work.js";
import { Reservations } from "./reservations.js";

export function FilesPage(): VNode {
  const conflicts = useQuery("listConflicts", { all: true });
  return (
    <Page title="Files" note="Whose work is where, and where it would collide">
      <Section title="Conflicts" note="Between worktrees, committed or not">
        <Loaded from={conflicts}>
          {(list) => (
            <div class="card">
              {list.conflicts.length === 0 && <p class="row muted">No work would conflict at a merge.</p>}
              <ConflictRows {...list} />
            </div>
          )}
        </Loaded>
      </Section>
      <Reservations />
      <Changes />
      <LostWork />
    </Page>
  );
}
