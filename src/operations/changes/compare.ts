import type { Draft } from "../../events/event.js";
import {
  type Clash,
  canTryMerges,
  changedPaths,
  type Lines,
  mayClash,
  type Side,
  TrialMerge,
} from "../../machine/trial-merge.js";
import { commonFolderOf, gitFolderOf, statusOf, unfinishedIn } from "../../machine/worktree.js";
import { count } from "../../phrases.js";
import * as changes from "../../projections/changes.js";
import * as conflicts from "../../projections/conflicts.js";
import type * as roster from "../../projections/roster.js";
import type { LiveContext } from "../context.js";
import { groupBy } from "../group-by.js";
import { internal, type TaskContext } from "../operation.js";
import { liveAgents } from "./peers.js";
import { filesNotice, inParts, linesText, namesOf } from "./words.js";

/** Two worktrees, in the order of their paths, and where their work would not merge. */
export interface Pair {
  worktrees: [string, string];
  clashes: Clash[];
}

export interface Comparison {
  pairs: Pair[];
  skipped: { worktree: string; reason: string }[];
  /** This git cannot try a merge, so the clashes are only the paths that both have changed. */
  isRough: boolean;
}

/** Compares the pairs that are wanted among one repository's worktrees. */
export async function compare(all: string[], isWanted: (left: string, right: string) => boolean): Promise<Comparison> {
  const sorted = all.toSorted();
  const wanted = sorted.flatMap((left, index) =>
    sorted
      .slice(index + 1)
      .filter((right) => isWanted(left, right))
      .map((right): [string, string] => [left, right]),
  );
  const result: Comparison = { pairs: [], skipped: [], isRough: false };
  const sides = new Map<string, Side>();
  for (const worktree of new Set(wanted.flat())) {
    const side = await sideOf(worktree);
    if (typeof side === "string") result.skipped.push({ worktree, reason: side });
    else sides.set(worktree, side);
  }
  if (sides.size < 2) return result;

  result.isRough = !(await canTryMerges(sorted[0] as string));
  const trial = new TrialMerge([...sides.values()]);
  try {
    for (const worktrees of wanted) {
      const [left, right] = worktrees.map((worktree) => sides.get(worktree));
      if (left && right)
        result.pairs.push({ worktrees, clashes: await clashesOf(left, right, !result.isRough && trial) });
    }
  } finally {
    trial.remove();
  }
  return result;
}

/** Or the reason why it cannot be compared. */
async function sideOf(worktree: string): Promise<Side | string> {
  const unfinished = unfinishedIn(worktree);
  if (unfinished) return `it is in the middle of a ${unfinished}`;
  const status = await statusOf(worktree).catch((error: Error) => error.message);
  if (typeof status === "string") return status;
  return status.head === null ? "it has no commit yet" : { ...status, head: status.head, worktree };
}

async function clashesOf(left: Side, right: Side, trial: TrialMerge | false): Promise<Clash[]> {
  const [lefts, rights] = (await changedPaths([left, right])) ?? [];
  if (!lefts || !rights) return [];
  if (!trial) return [...lefts].filter((path) => rights.has(path)).map((path) => ({ path, lines: [[], []] }));
  return mayClash(left, lefts, rights) || mayClash(right, rights, lefts) ? trial.clashes(left, right) : [];
}

/** Whose work a file is in a worktree: whoever has changed it, or else has committed it, or else works there. */
export function agentsBehind(
  site: changes.Site,
  path: string,
  live: roster.Agent[],
  { tables }: LiveContext,
): string[] {
  const owners = changes.toFile(tables, site, path).map(({ agent }) => agent);
  const authors =
    owners.length > 0
      ? owners
      : changes
          .committedTo(tables, site, path)
          .slice(0, 1)
          .map(({ agent }) => agent);
  if (authors.some((agent) => live.some(({ id }) => id === agent))) return authors;
  return [...authors, ...live.filter(({ worktree }) => worktree === site.worktree).map(({ id }) => id)];
}

/** Compares these worktrees with the others that agents work in, and with those that they conflict with. */
export async function compareForAgents(changed: string[], context: TaskContext): Promise<void> {
  const { machine } = context;
  const { manned, known } = await context.query((live) => ({
    manned: new Set(
      liveAgents(live).flatMap(({ id, worktree }) =>
        [worktree ?? [], ...changes.worktreesOf(live.tables, id, machine)].flat(),
      ),
    ),
    known: conflicts.all(live.tables).filter((conflict) => conflict.machine === machine),
  }));
  const contested = new Set(known.map(({ left, right }) => `${left}\0${right}`));
  const isWanted = (left: string, right: string): boolean =>
    (changed.includes(left) || changed.includes(right)) &&
    ((manned.has(left) && manned.has(right)) || contested.has(`${left}\0${right}`));
  const candidates = [...new Set([...manned, ...known.flatMap(({ left, right }) => [left, right])])].filter(
    gitFolderOf,
  );
  for (const siblings of groupBy(candidates, commonFolderOf).values())
    await record(await compare(siblings, isWanted), context);
  if (candidates.length === 0) await record({ pairs: [], skipped: [], isRough: false }, context);
}

/** Logs what has begun and ended. A conflict ends too when one of its worktrees is removed. */
export async function record({ pairs, isRough }: Comparison, context: TaskContext): Promise<void> {
  const { machine } = context;
  const known = await context.query(({ tables }) => conflicts.all(tables));
  const removed = known
    .filter((conflict) => conflict.machine === machine && !(gitFolderOf(conflict.left) && gitFolderOf(conflict.right)))
    .map(({ left, right }): [string, Pair] => [`${left}\0${right}`, { worktrees: [left, right], clashes: [] }]);
  await context.apply(recordPairs, { machine, pairs: [...(isRough ? [] : pairs), ...new Map(removed).values()] });
}

export const recordPairs = internal(
  "record_pairs",
  ({ machine, pairs }: { machine: string; pairs: Pair[] }, context): Draft[] => {
    const all = conflicts.all(context.tables).filter((conflict) => conflict.machine === machine);
    return pairs.flatMap(({ worktrees, clashes }) => {
      const known = all.filter(({ left, right }) => left === worktrees[0] && right === worktrees[1]);
      const [before, now] = [known, clashes].map((each) => new Set(each.map(({ path }) => path)));
      const ended = inParts(known.filter(({ path }) => !now?.has(path))).map((part): Draft => {
        const { repository } = part[0] as conflicts.KnownConflict;
        return {
          type: "conflict.ended",
          data: { repository, machine, worktrees, paths: part.map(({ path }) => path) },
        };
      });
      return [
        ...ended,
        ...announce({ worktrees, clashes: clashes.filter(({ path }) => !before?.has(path)) }, machine, context),
      ];
    });
  },
);

function announce({ worktrees, clashes }: Pair, machine: string, context: LiveContext): Draft[] {
  const live = clashes.length > 0 ? liveAgents(context) : [];
  const parties = inParts(clashes)[0]?.flatMap((clash) => {
    const sides = worktrees.map((worktree) =>
      agentsBehind({ machine, worktree }, clash.path, live, context).filter((agent) =>
        live.some(({ id }) => id === agent),
      ),
    );
    return sides.flatMap((own, side) =>
      own.flatMap((agent) => {
        const others = (sides[1 - side] as string[]).filter((other) => other !== agent);
        return others.length > 0
          ? { agent, others, path: clash.path, detail: linesText(clash.lines[side] as Lines[]) }
          : [];
      }),
    );
  });
  const repository = live.find(({ id }) => id === parties?.[0]?.agent)?.repository;
  if (!parties || !repository) return [];
  const byAgent = groupBy(parties, ({ agent }) => agent);
  const paths = [...new Set(parties.map(({ path }) => path))];
  const notices = [...byAgent].map(([agent, files]) => {
    const others = namesOf(
      files.flatMap((file) => file.others),
      context,
    );
    return filesNotice({
      to: agent,
      subject: `Your work conflicts with ${others}'s in ${count(files.length, "file")}`,
      files,
      text: (named) =>
        `your work would conflict at the merge with ${others}'s, in another worktree: ${named}. Agree by mail who changes what. \`postbook conflicts\` checks again.`,
    });
  });
  return [
    { type: "conflict.found", data: { repository, machine, worktrees, paths, agents: [...byAgent.keys()] } },
    ...notices,
  ];
}
