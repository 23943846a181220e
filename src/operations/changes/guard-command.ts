import { existsSync } from "node:fs";
import { checkoutAbove, throughLinks } from "../../machine/paths.js";
import { commonFolderOf, isRevision, movesOf, statusOf } from "../../machine/worktree.js";
import * as changes from "../../projections/changes.js";
import type { FileThreat, Reach, StashThreat, Threat } from "../../shell/threats.js";
import * as calls from "../../store/ledger/calls.js";
import * as copies from "../../store/ledger/copies.js";
import * as stashes from "../../store/ledger/stashes.js";
import * as stops from "../../store/ledger/stops.js";
import type { TaskContext } from "../operation.js";
import { outOfStep } from "./look.js";
import { liveAgents } from "./peers.js";
import { lookQuickly } from "./quick-look.js";
import { againstOthers, type Editor, type Harm, stopOnce, type Verdict } from "./stop-once.js";

/** By a file's state in the index and on disk. */
const REACHES: Record<Reach, RegExp> = {
  all: /^/,
  tracked: /^[^?]/,
  unstaged: /^.[^.?]/,
  staged: /^[^.?]/,
  untracked: /^\?/,
  loose: /^\?/,
};

const ADVICE: Record<Threat["effect"], string> = {
  destroy:
    "Name only your own files, as in `git restore -- PATH` or `git clean -f -- PATH`; list_changes shows whose is whose.",
  hide: "Stash only your own files, with `git stash push -- PATH`, or try it in a worktree of your own.",
  commit: "Name only your own files: `git add PATH`, then `git commit -- PATH`; list_changes shows whose is whose.",
  take: "All worktrees share the stashes. Find your own with `git stash list`, and name it.",
  drop: "All worktrees share the stashes. Find your own with `git stash list`, and name it.",
};

/** Only the very same script goes through the second time. Another may have been meant as the narrower way. */
export async function guardCommand(
  { threats, digest }: { threats: Threat[]; digest: number },
  editor: Editor,
  context: TaskContext,
): Promise<Verdict> {
  const live = await context.query((each) => liveAgents(each).filter(({ id }) => id !== editor.agent));
  const ledger = await context.ledger();
  const found: [Threat, Harm[]][] = [];
  for (const threat of live.length > 0 ? threats : []) {
    const worktree = existsSync(threat.folder) && checkoutAbove(throughLinks(threat.folder));
    if (!worktree) continue;
    const site = { machine: context.machine, worktree };
    const work = await ("stash" in threat ? inStash(threat, site, context) : inFiles(threat, site, editor, context));
    const harms = work.flatMap(({ owner, ...rest }): Harm | [] => {
      const agent = live.find(({ id }) => id === owner);
      return agent
        ? { ...site, repository: agent.repository ?? "", ...rest, owner, subject: `${digest} ${owner} ${worktree}` }
        : [];
    });
    // Whoever has gone past a stop to stage files is not stopped again for committing them.
    const isStaged = threat.effect === "commit" && threat.reach === "staged";
    const open = harms.filter((harm) => !isStaged || !stops.find(ledger, editor.session, stagedBy(harm), Date.now()));
    const rest = await context.query((each) => againstOthers(open, editor, each));
    if (rest.length > 0) found.push([threat, rest]);
  }

  const [{ command, effect }] = found[0] ?? [{} as Threat];
  if (found.length === 0) return {};
  const harms = found.flatMap(([, each]) => each);
  const work = effect === "take" || effect === "drop" ? "stashed changes" : "uncommitted changes";
  const advice = command.endsWith("remove") ? "Ask by mail for that work to be committed first." : ADVICE[effect];
  const objection = { harms, via: command, digest, deed: effect, work, advice };
  const verdict = await stopOnce(objection, editor, context);
  if (verdict.deny) return verdict;
  const { session } = editor;
  for (const subject of new Set(harms.map((harm) => harm.subject))) stops.remove(ledger, session, subject);
  const staged = found.flatMap(([threat, each]) => (threat.command === "git add" ? each.map(stagedBy) : []));
  for (const subject of new Set(staged))
    stops.set(ledger, { session, subject, digest: 0, state: "passed", at: Date.now() });
  return verdict;
}

function stagedBy({ worktree, owner }: Harm): string {
  return `staged ${owner} ${worktree}`;
}

type Work = Pick<Harm, "owner" | "path"> & Partial<Harm>;

async function inFiles(
  threat: Threat & FileThreat,
  site: changes.Site,
  { session, agent }: Editor,
  context: TaskContext,
): Promise<Work[]> {
  const ledger = await context.ledger();
  const others = (): Promise<changes.Change[]> =>
    context.query(({ tables }) => changes.at(tables, site).filter((change) => change.agent !== agent));
  // This also copies what others have written a moment ago, in case the command goes through.
  if (calls.isAnyUnseen(ledger, site.worktree, session) || outOfStep(await others(), ledger).length > 0)
    await lookQuickly(site, context);
  const open = await others();
  if (open.length === 0) return [];

  const { folder, revision } = threat;
  const isCommit = revision !== undefined && (revision === "-" || (await isRevision(folder, revision)));
  const isForced = threat.reach === "tracked";
  const pathspecs =
    revision === undefined || isCommit ? threat.pathspecs : [revision, ...(isForced ? [] : threat.pathspecs)];
  const reach = isCommit ? "tracked" : threat.reach;
  if (pathspecs.length === 0) return [];
  // Git refuses the command too, if it refuses its paths.
  const status = await statusOf(folder, pathspecs, reach === "loose" ? "normal" : "all").catch(() => undefined);
  return open
    .filter(({ path }) => status?.files.has(path) && REACHES[reach].test(status.files.get(path) as string))
    .map(({ agent: owner, path, repository }) => ({ owner, path, repository }));
}

async function inStash(
  { stash, effect }: StashThreat,
  { worktree }: changes.Site,
  context: TaskContext,
): Promise<Work[]> {
  await lookQuickly({ worktree }, context);
  const ledger = await context.ledger();
  const makers = stashes.makers(ledger, commonFolderOf(worktree) as string);
  const all = (await movesOf(worktree, "refs/stash")).map(({ id }) => id);
  const place = /^(?:stash@\{(\d+)\}|(\d+))$/.exec(stash ?? "");
  const chosen = stash === undefined ? all : all.filter((_, index) => index === Number(place?.[1] ?? place?.[2]));
  const lost = copies.lost(ledger);
  return chosen.flatMap((id) => {
    const maker = makers.get(id);
    // To pop a stash where it was made gives the others whose files it took their work back.
    const held = lost
      .filter((copy) => copy.stash === id && (copy.agent === maker || effect === "drop" || copy.worktree !== worktree))
      .flatMap(({ agent, path, worktree, repository }): Work | [] =>
        agent ? { owner: agent, path, worktree, repository } : [],
      );
    return maker && !held.some(({ owner }) => owner === maker) ? [{ owner: maker, path: null }, ...held] : held;
  });
}
