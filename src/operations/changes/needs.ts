import type { LoggedEvent } from "../../events/event.js";
import { count, someOf } from "../../phrases.js";
import * as conflicts from "../../projections/conflicts.js";
import * as roster from "../../projections/roster.js";
import type { QueryContext } from "../context.js";
import type { Finding } from "../director/need.js";
import { groupBy } from "../group-by.js";

const NAMED_FILES = 3;

/** Two agents get as long to settle a conflict as one gets to take up its work again. */
export function lastingConflicts({ tables, log, now, settings }: QueryContext): Finding[] {
  const all = conflicts.all(tables);
  const patience = all.length > 0 ? settings()["stall.seconds"] * 1000 : 0;
  const lasting = all.filter(({ since }) => now - Date.parse(since) >= patience);
  return [...groupBy(lasting, ({ machine, left, right }) => [machine, left, right].join()).values()].map((files) => {
    const seqs = [...new Set(files.map(({ seq }) => seq))].sort((left, right) => left - right);
    const found = seqs.map((seq) => log.at(seq) as LoggedEvent<"conflict.found">);
    const [agent = null, ...others] = [...new Set(found.flatMap(({ data }) => data.agents))].map((id) =>
      roster.nameOf(tables, id),
    );
    return {
      kind: "conflict",
      agent,
      text: `has work that would not merge with that of ${someOf(others) || "another worktree"}, in ${count(files.length, "file")}`,
      subject: someOf(files, NAMED_FILES, ({ path }) => path),
      since: found[0]?.time ?? null,
      cause: seqs.at(-1),
      command: "postbook conflicts",
    };
  });
}
