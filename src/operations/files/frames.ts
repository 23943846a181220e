// A reservation is stored from its holder's root, and checkouts may lie inside one another: submodules, nested clones and
// plain folders. So paths of two repositories are compared from the outer one's root.
import { dirname, join, relative } from "node:path";
import { comparisonOf } from "../../globs/comparison.js";
import type { Pattern } from "../../globs/pattern.js";
import { normalize } from "../../normalize.js";
import * as repositories from "../../projections/repositories.js";
import * as reservations from "../../projections/reservations.js";
import * as roster from "../../projections/roster.js";
import { repositoryHere } from "../agents/placement.js";
import type { Context } from "../context.js";
import { groupBy } from "../group-by.js";

/** Where paths are given from. The repository is undefined if no agent has worked in it. */
export interface Root {
  repository: string | undefined;
  worktree: string;
  ignores_case?: boolean | undefined;
}

/** How the paths from one root are set beside those of `repository`. Each prefix is empty, or ends in a slash. */
export interface Frame {
  repository: string;
  ourPrefix: string;
  theirPrefix: string;
  ignoresCase: boolean;
}

export function rootHere(context: Context): Root {
  const { worktree = "/", ignoresCase } = context.place ?? {};
  return { repository: repositoryHere(context), worktree, ignores_case: ignoresCase };
}

const framesByContext = new WeakMap<Context, Map<string, Frame[]>>();

/** One for the root's own repository, and one for each way in which another is nested with it. */
export function framesOf(root: Root, context: Context): Frame[] {
  const known = framesByContext.get(context) ?? new Map<string, Frame[]>();
  const { repository, worktree, ignores_case: ignoresCase = false } = root;
  const key = `${repository} ${ignoresCase} ${worktree}`;
  const frames = known.get(key) ?? [
    ...(repository ? [{ repository, ourPrefix: "", theirPrefix: "", ignoresCase }] : []),
    ...nestingsOf(root, context).map((nesting) => ({ ...nesting, ignoresCase })),
  ];
  framesByContext.set(context, known.set(key, frames));
  return frames;
}

function nestingsOf({ repository, worktree }: Root, { tables, place }: Context): Omit<Frame, "ignoresCase">[] {
  const sites = groupBy([...reservations.sites(tables), ...roster.sites(tables)], (site) => site.repository);
  const worktreesOf = (id = ""): string[] => (sites.get(id) ?? []).map((site) => site.worktree);
  const known = repositories.aliasesOf(tables, repository ?? null);
  const ourAliases = known.length > 0 ? known : (place?.aliases ?? []);
  const ours = new Set([worktree, ...worktreesOf(repository), ...mainWorktreesOf(ourAliases)]);

  return [...sites.keys()]
    .filter((other) => other !== repository)
    .flatMap((other) => {
      const aliases = repositories.aliasesOf(tables, other);
      const theirs = new Set([...worktreesOf(other), ...mainWorktreesOf(aliases)]);
      // After `git init` in a plain folder, two repositories have one root.
      const wasPlain = (root: string): boolean =>
        [...aliases, ...ourAliases].some((alias) => alias.endsWith(`:${root}`));
      return [
        ...([...theirs].some((root) => ours.has(root) && wasPlain(root)) ? [{ ourPrefix: "", theirPrefix: "" }] : []),
        ...prefixesOf(ours, theirs).map((ourPrefix) => ({ ourPrefix, theirPrefix: "" })),
        ...prefixesOf(theirs, ours).map((theirPrefix) => ({ ourPrefix: "", theirPrefix })),
      ]
        .filter(() => aliases.some((alias) => ourAliases.some((own) => isSameMachine(alias, own))))
        .map((prefixes) => ({ repository: other, ...prefixes }));
    });
}

/** They relate a submodule and its parent when their agents stand in different worktrees. Git names a submodule after its path. */
function mainWorktreesOf(aliases: string[]): string[] {
  return aliases.flatMap((alias) => {
    const [root = "", inside] = `${alias.replace(/^folder:[^:]*:/, "")}/`.split("/.git/");
    const isMain = inside === "" || inside?.startsWith("modules/");
    return root.startsWith("/") && isMain ? join(root, `${inside}`.slice("modules/".length, -1)) : [];
  });
}

function isSameMachine(left: string, right: string): boolean {
  return left.startsWith("folder:") && left.split(":", 2)[1] === right.split(":", 2)[1];
}

/** Where each of the inner roots lies, from the nearest of the outer ones above it. */
function prefixesOf(inner: Set<string>, outer: Set<string>): string[] {
  const above = (path: string): string | undefined =>
    path === dirname(path) ? undefined : outer.has(dirname(path)) ? dirname(path) : above(dirname(path));
  const prefixes = [...inner].flatMap((root) => {
    const around = above(root);
    return around === undefined ? [] : `${normalize(relative(around, root), "NFC")}/`;
  });
  return [...new Set(prefixes)];
}

/** A nested or surrounding repository's path, as it would be typed from our root. */
export function pathFrom(root: Root, repository: string, path: string, context: Context): string {
  const frame = framesOf(root, context).find((each) => each.repository === repository);
  if (!frame?.ourPrefix) return (frame?.theirPrefix ?? "") + path;
  return relative(`/${frame.ourPrefix}`, `/${path}`) || ".";
}

/** A pattern as it is compared. */
export function framed(pattern: Pattern, prefix: string, { ignoresCase }: Pick<Frame, "ignoresCase">): Pattern {
  if (!prefix && !ignoresCase) return pattern;
  return { path: folded(pattern.path, ignoresCase), exact: pattern.exact, under: folded(prefix, ignoresCase) };
}

export function folded(path: string, ignoresCase: boolean): string {
  return ignoresCase ? path.toLowerCase() : path;
}

/** A path that one of our patterns and one of theirs both cover. */
export function firstCommonPath(
  ours: Root & { patterns: Pattern[] },
  theirs: { repository: string; patterns: Pattern[] },
  context: Context,
): string | undefined {
  const comparison = comparisonOf(context);
  for (const frame of framesOf(ours, context).filter(({ repository }) => repository === theirs.repository)) {
    const lefts = theirs.patterns.map((pattern) => framed(pattern, frame.theirPrefix, frame));
    const rights = ours.patterns.map((pattern) => framed(pattern, frame.ourPrefix, frame));
    for (const left of lefts) {
      for (const right of rights) {
        const example = comparison.commonPath(left, right);
        if (example !== undefined) return example;
      }
    }
  }
  return undefined;
}
