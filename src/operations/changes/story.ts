import { relative } from "node:path";
import { type LoggedEvent, ofType } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import { isWithin } from "../../machine/paths.js";
import * as changes from "../../projections/changes.js";
import * as roster from "../../projections/roster.js";
import { repositoryHere } from "../agents/placement.js";
import type { QueryContext } from "../context.js";
import { mentioning } from "../log/prefilter.js";
import { collect } from "../log/scan.js";
import type { Steps } from "../steps.js";

export interface FileStory {
  /** From its worktree's root. */
  path: string;
  /** Who has uncommitted changes to it now. */
  changes: { agent: string; worktree: string; since: string }[];
}

/** The latest events about a file, in every worktree of the caller's repository. From outside one, in any repository. */
export function* storyOfFile(typed: string, context: QueryContext): Steps<{ file: FileStory; events: LoggedEvent[] }> {
  const { tables, log } = context;
  // A repository in which no agent has worked has no events, and is still not everywhere.
  const own = repositoryHere(context) ?? (context.place?.branch && !typed.startsWith("/") ? "unknown" : undefined);
  const { absolute = typed, worktree = "" } = context.survey?.paths.get(typed) ?? {};
  // A file belongs to the innermost checkout around it.
  const root = [{ repository: own, worktree }, ...changes.sites(tables), ...roster.sites(tables)]
    .filter((each) => (each.repository || own) && isWithin(absolute, each.worktree))
    .sort((left, right) => right.worktree.length - left.worktree.length)[0];
  const here = own && (root?.repository ?? own);
  const sites = changes.sites(tables).filter(({ repository }) => here === undefined || repository === here);
  const spelled = root && (here || typed.startsWith("/")) ? relative(root.worktree, absolute) : typed.trim();
  const changed = context.place?.ignoresCase
    ? sites.flatMap((site) => changes.at(tables, { machine: site.machine, worktree: site.worktree }))
    : [];
  const path = changed.find((change) => change.path.toLowerCase() === spelled.toLowerCase())?.path ?? spelled;

  const isAbout = ({ type, data }: LoggedEvent): boolean =>
    /^(change|conflict|reservation|guard)\./.test(type) &&
    (here === undefined || !("repository" in data) || data.repository === here);
  const stretch = { after: 0, upto: log.head().seq, isNewestFirst: true };
  const found = yield* collect(log, stretch, mentioning(JSON.stringify(path)), isAbout, LIMITS.pageItems);
  // Only its grant says which repository a reservation is in.
  const granted = new Set(ofType(found, "reservation.granted").flatMap(({ data }) => data.leases.map(({ id }) => id)));
  const events = found.filter(({ type, data }) =>
    type === "reservation.ended"
      ? data.leases.some(({ id }) => granted.has(id))
      : type !== "reservation.moved" || granted.has(data.id),
  );
  const open = sites.flatMap(({ machine, worktree }) => changes.toFile(tables, { machine, worktree }, path));
  const views = open.map(({ agent, worktree, since }) => ({ agent: roster.nameOf(tables, agent), worktree, since }));
  return { file: { path, changes: views }, events };
}
