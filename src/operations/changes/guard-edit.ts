import { join } from "node:path";
import { changedAt, MISSING, stampOf } from "../../machine/file-state.js";
import * as changes from "../../projections/changes.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as calls from "../../store/ledger/calls.js";
import * as copies from "../../store/ledger/copies.js";
import type { Ledger } from "../../store/ledger/ledger.js";
import * as seen from "../../store/ledger/seen.js";
import type { LiveContext } from "../context.js";
import { groupBy } from "../group-by.js";
import type { TaskContext } from "../operation.js";
import { outOfStep } from "./look.js";
import { isAlone, liveAgents } from "./peers.js";
import { lookQuickly } from "./quick-look.js";
import { againstOthers, type Editor, type Harm, stopOnce, type Verdict } from "./stop-once.js";

/** A file that a tool is about to change. */
export interface EditedFile {
  worktree: string;
  path: string;
  /** All of it is replaced, whatever it holds. */
  isWhole: boolean;
}

export interface Edit {
  files: EditedFile[];
  digest: number;
  via: "edit" | "recover";
}

export function subjectOfEdit({ worktree, path }: Pick<EditedFile, "worktree" | "path">): string {
  return join(worktree, path);
}

export async function guardEdit({ files, digest, via }: Edit, editor: Editor, context: TaskContext): Promise<Verdict> {
  const { machine } = context;
  const ledger = await context.ledger();
  const isInDoubt = ({ worktree, path }: EditedFile, { tables }: LiveContext): boolean => {
    const open = changes.toFile(tables, { machine, worktree }, path);
    if (open.length === 0) return calls.isAnyUnseen(ledger, worktree, editor.session);
    return open.some(({ agent }) => agent !== editor.agent) || outOfStep(open, ledger).length > 0;
  };
  const doubtful = await context.query((live) => files.filter((file) => isInDoubt(file, live)));
  for (const [worktree, own] of groupBy(doubtful, (file) => file.worktree))
    await lookQuickly({ worktree, paths: own.map(({ path }) => path) }, context);

  const { uncommitted, committed } = await context.query((live) => {
    const find = (harmsTo: typeof uncommittedIn): Harm[] =>
      againstOthers(
        files.flatMap((file) => harmsTo({ ...file, machine }, editor, ledger, live)),
        editor,
        live,
      );
    return { uncommitted: find(uncommittedIn), committed: find(committedUnseen) };
  });
  const harms = [...uncommitted, ...committed];
  if (harms.length === 0) return {};
  const deed = files.some(({ isWhole }) => isWhole) ? "overwrite" : "touch";
  const work =
    committed.length === 0 ? "uncommitted changes" : uncommitted.length === 0 ? "newly committed changes" : "changes";
  const advice =
    via === "recover"
      ? "Agree by mail whose version is to stand."
      : `Read the file again and change only the lines that you need${uncommitted.length > 0 ? ", ask by mail first, or work on other files" : ""}.`;
  return stopOnce({ harms, via, digest, deed, work, advice }, editor, context);
}

type Target = EditedFile & changes.Site;

function lastSeen(file: Target, agent: string | null, ledger: Ledger): seen.Seen | undefined {
  return agent === null ? undefined : seen.last(ledger, file.worktree, agent, file.path);
}

/** Two agents that share a file have both been told, so only writing blindly over the other's latest is stopped again. */
function uncommittedIn(file: Target, { agent }: Editor, ledger: Ledger, context: LiveContext): Harm[] {
  const open = changes.toFile(context.tables, file, file.path);
  const others = open.filter((change) => change.agent !== agent);
  if (others.length === 0) return [];
  const own = open.find((change) => change.agent === agent);
  const takenAt = (change: changes.Change): number => copies.ofChange(ledger, change)?.taken_at ?? 0;
  const isUnseen = (change: changes.Change): boolean =>
    !own || (file.isWhole && takenAt(change) > Math.max(takenAt(own), lastSeen(file, agent, ledger)?.at ?? 0));
  const live = liveAgents(context).map(({ id }) => id);
  return others
    .filter((change) => live.includes(change.agent) && isUnseen(change))
    .map((change) => ({ ...change, owner: change.agent, subject: subjectOfEdit(file) }));
}

/** A conversation cannot hold a version of a file from before it began. */
function committedUnseen(file: Target, editor: Editor, ledger: Ledger, context: LiveContext): Harm[] {
  const { tables } = context;
  const { machine, worktree, path } = file;
  const commits = file.isWhole ? changes.committedTo(tables, file, path) : [];
  const [absolute, latest] = [join(worktree, path), commits.find(({ agent }) => agent !== editor.agent)];
  if (!latest || latest !== commits[0] || editor.agent === null) return [];
  const [stamp, saw] = [stampOf(absolute), lastSeen(file, editor.agent, ledger)];
  const sawAt = saw?.at ?? Date.parse(sessions.latestWithKey(tables, editor.session)?.started_at ?? "");
  const isNews = stamp !== MISSING && stamp !== saw?.stamp && changedAt(absolute, worktree) > sawAt;
  const repository = roster.fieldOf(tables, editor.agent, "repository") ?? "";
  const isOwn = changes.toFile(tables, file, path).some(({ agent }) => agent === editor.agent);
  if (!isNews || isOwn || Date.parse(latest.time) <= sawAt || isAlone(editor.agent, repository, context)) return [];
  return [{ machine, worktree, repository, path, owner: latest.agent, subject: subjectOfEdit(file) }];
}
