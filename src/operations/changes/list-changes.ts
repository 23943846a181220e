import { join, relative } from "node:path";
import { comparisonOf } from "../../globs/comparison.js";
import { LIMITS } from "../../limits.js";
import { isWithin } from "../../machine/paths.js";
import { statusOf } from "../../machine/worktree.js";
import { normalize } from "../../normalize.js";
import * as changes from "../../projections/changes.js";
import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import { briefly, unless } from "../brief.js";
import type { QueryContext } from "../context.js";
import { folded, framed } from "../files/frames.js";
import { PATHS, patternsOf } from "../files/patterns.js";
import { groupBy } from "../group-by.js";
import { FLAG, TEXT } from "../input/fields.js";
import { action } from "../operation.js";
import { pageOf, parseCursor } from "../paging.js";
import { catchUpOnChanges } from "./keep-up.js";
import { isRecording } from "./look.js";
import { checkoutsFor } from "./scope.js";

export interface ChangeView {
  /** From the worktree's root. */
  path: string;
  /** Null where it is not known, as for a person's edit. */
  agent: string | null;
  worktree: string;
  repo: string | null;
  /** Null on another machine. */
  state: "modified" | "added" | "deleted" | null;
  since: string | null;
}

export interface ChangeList {
  changes: ChangeView[];
  changes_omitted?: number;
  next_cursor?: string;
  /** Why the list may be incomplete. */
  warning?: string;
  unread: number;
}

interface Listed {
  site: changes.Site;
  repo: string | null;
  /** Undefined where git cannot be asked. */
  files?: Map<string, string> | undefined;
}

const NOT_RECORDING = "Nobody's changes are being recorded. `postbook doctor` says why.";

export const listChanges = action({
  name: "list_changes",
  description: "Who has uncommitted changes to which files.",
  access: "anyone",
  openTo: ["session", "reader"],
  tool: { group: "files", order: 4, effect: "reads", unlisted: ["all"] },
  fields: { paths: PATHS, all: FLAG, cursor: TEXT },
  usesPlace: () => "any",
  surveys: ({ paths }) => ({ paths }),
  isPassive: true,
  prepare: catchUpOnChanges,

  async run({ paths = [], all, cursor }, context): Promise<ChangeList> {
    const [start = "0"] = parseCursor(cursor, /^changes:(\d{1,9})$/) ?? [];
    const warnings = (await isRecording(context)) ? [] : [NOT_RECORDING];
    const listed: Listed[] = [];
    for (const { name: repo, clones, elsewhere } of await checkoutsFor(all, context)) {
      for (const worktree of clones.flat().sort()) {
        const status = await statusOf(worktree).catch((error: Error) => void warnings.push(error.message));
        listed.push({ site: { machine: context.machine, worktree }, repo, files: status?.files });
      }
      listed.push(...elsewhere.map((site) => ({ site, repo })));
    }
    return context.query((live) => {
      const { worktree: own = "/", ignoresCase = false } = live.place ?? {};
      const asked = patternsOf(paths, live).map((pattern) => framed(pattern, "", { ignoresCase }));
      const comparison = comparisonOf(live);
      const ownRepo = listed.find(({ site }) => site.worktree === own)?.repo;
      const isWanted = ({ path, worktree, repo }: ChangeView): boolean => {
        // The paths of a checkout inside the caller's are asked for from the caller's root.
        const fromRoot = repo !== ownRepo && isWithin(worktree, own) ? join(relative(own, worktree), path) : path;
        const names = folded(normalize(fromRoot, "NFC"), ignoresCase).split("/");
        return asked.length === 0 || asked.some((pattern) => comparison.covers(pattern, names));
      };
      const views = listed.flatMap((each) => viewsOf(each, live)).filter(isWanted);
      // Agents' changes come first, since a folder that git does not ignore may hold any number of files.
      const rest = views.sort((left, right) => Number(!left.agent) - Number(!right.agent)).slice(Number(start));
      const cursorAt = (index: number): string => `changes:${Number(start) + index}`;
      const { page } = pageOf(
        rest.slice(0, LIMITS.pageItems),
        live.resultCharacters - warnings.join().length,
        cursorAt,
      );
      return {
        changes: page,
        ...(page.length < rest.length && {
          changes_omitted: rest.length - page.length,
          next_cursor: cursorAt(page.length),
        }),
        ...(warnings.length > 0 && { warning: warnings.join(" ") }),
        unread: inbox.unreadCount(live.tables, live.actor.id),
      };
    });
  },

  brief: ({ changes }, { all }, { place }) => ({
    changes: changes.map(({ path, agent, worktree, repo, state }) =>
      briefly({
        path,
        agent,
        worktree: unless(worktree, place?.worktree),
        repo: all && repo,
        state: unless(state, "modified"),
      }),
    ),
  }),
});

function viewsOf({ site, repo, files }: Listed, { tables }: QueryContext): ChangeView[] {
  const owners = groupBy(changes.at(tables, site), ({ path }) => path);
  return [...(files ?? owners).keys()].sort().flatMap((path): ChangeView | ChangeView[] => {
    const file = { worktree: site.worktree, repo, state: stateOf(files?.get(path)) };
    const own = owners
      .get(path)
      ?.map(({ agent, since }) => ({ path, agent: roster.nameOf(tables, agent), ...file, since }));
    return own ?? { path, agent: null, ...file, since: null };
  });
}

function stateOf(status: string | undefined): ChangeView["state"] {
  if (status === undefined) return null;
  return status.includes("D") ? "deleted" : /[A?]/.test(status) ? "added" : "modified";
}
