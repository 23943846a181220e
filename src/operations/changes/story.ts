import { relative } from "node:path";
import type { LoggedEvent } from "../../events/event.js";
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
  const here = repositoryHere(context);
  const sites = changes.sites(tables).filter(({ repository }) => here === undefined || repository === here);
  const { absolute = typed, worktree = "" } = context.survey?.paths.get(typed) ?? {};
  const roots = here ? [worktree] : [...sites, ...roster.all(tables)].flatMap((each) => each.worktree ?? []);
  const root = roots
    .filter((each) => isWithin(absolute, each))
    .sort()
    .at(-1);
  const path = root && (here || typed.startsWith("/")) ? relative(root, absolute) : typed.trim();

  const isAbout = ({ type, data }: LoggedEvent): boolean =>
    /^(change|conflict|reservation|guard)\./.test(type) &&
    (here === undefined || !("repository" in data) || data.repository === here);
  const stretch = { after: 0, upto: log.head().seq, isNewestFirst: true };
  const events = yield* collect(log, stretch, mentioning(JSON.stringify(path)), isAbout, LIMITS.pageItems);
  const open = sites.flatMap(({ machine, worktree }) => changes.toFile(tables, { machine, worktree }, path));
  const views = open.map(({ agent, worktree, since }) => ({ agent: roster.nameOf(tables, agent), worktree, since }));
  return { file: { path, changes: views }, events };
}
