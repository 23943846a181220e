import type { Draft } from "../../events/event.js";
import { comparisonOf } from "../../globs/comparison.js";
import { count } from "../../phrases.js";
import * as roster from "../../projections/roster.js";
import type { DecisionContext } from "../context.js";
import { groupBy } from "../group-by.js";
import type { Ended, Findings, Where } from "./findings.js";
import { isAlone, liveAgents, reservationsOn } from "./peers.js";
import { filesNotice, namesOf, pathFor, quotedName } from "./words.js";

/** Only another agent's doing starts a turn. Any other loss may be what the user wants. */
export function tellOfLosses(ended: Ended[], where: Where, context: DecisionContext): Draft[] {
  const losses = ended.filter(
    ({ reason, agent, by, isDropped }) => (reason === "lost" || reason === "stashed") && (by !== agent || isDropped),
  );
  const kindOf = ({ agent, by, reason, isDropped }: Ended): string => [agent, by, reason, isDropped].join();
  return [...groupBy(losses, kindOf).values()].flatMap((group) => {
    const { agent, by, reason, isDropped } = group[0] as Ended;
    const other = by && by !== agent && roster.nameOf(context.tables, by);
    if (roster.fieldOf(context.tables, agent, "is_retired") || (!other && isAlone(agent, where.repository, context)))
      return [];
    const files = group.map(({ path, worktree = where.worktree, isRecoverable, isPartial }) => ({
      path: pathFor(agent, worktree, path, context),
      detail: isRecoverable ? (isPartial ? " (in part)" : "") : " (no copy)",
    }));
    const deed = isDropped ? "removed the stash with" : reason === "stashed" ? "stashed" : "destroyed";
    const state = isDropped ? "are gone with their stash" : reason === "stashed" ? "have been stashed" : "are gone";
    const caution = by
      ? "If that was not meant, "
      : "The user may have discarded them on purpose, so ask before you act. If they are wanted, ";
    const copied = group.filter(({ isRecoverable }) => isRecoverable).length;
    const remedy =
      copied === 0
        ? "they have to be made again."
        : `Postbook's recover tool puts ${copied < group.length ? "those with a copy" : "them"} back, given their paths.`;
    const doubt = group.some(({ isInDoubt }) => isInDoubt)
      ? ` They went while ${other} ran a command; if your user was at the keyboard, ask first.`
      : "";
    const text = (named: string): string =>
      other
        ? `${other} has ${deed} your uncommitted changes to ${named}.${doubt} If they are wanted, ${remedy} Tell ${other} before you replace its work.`
        : `your uncommitted changes to ${named} ${state}. ${caution}${remedy}`;
    const subject = `${other ? `${other} has ${deed} your` : "Gone: your"} changes to ${count(files.length, "file")}`;
    return filesNotice({ to: agent, subject, files, text, wakes: !!other });
  });
}

/** No hook can stop a shell command from writing to a reserved file. */
export function tellHolders(byShell: Findings["byShell"], where: Where, context: DecisionContext): Draft[] {
  const paths = byShell.map(({ path }) => path);
  const held = comparisonOf(context).budget.attempt(() => reservationsOn(paths, where, context));
  const trespasses = byShell.flatMap(({ path, runners }) => {
    const holder = held?.get(path)?.agent;
    return holder && !runners.includes(holder) ? { path, holder, runners } : [];
  });
  return [...groupBy(trespasses, ({ holder }) => holder)].map(([holder, group]) => {
    const runners = new Set(group.flatMap((each) => each.runners));
    const [runner] = runners;
    const whose = runners.size === 1 && runner ? `${namesOf([runner], context)}'s` : "another session's";
    return filesNotice({
      to: holder,
      subject: `A shell command has changed ${count(group.length, "file")} that you have reserved`,
      files: group.map(({ path }) => ({ path: pathFor(holder, where.worktree, path, context) })),
      text: (named) =>
        `${whose} shell command has changed ${named}, which you have reserved. Read it again before you edit.`,
    });
  });
}

export function tellOfSwitch(switched: Findings["switched"], { worktree }: Where, context: DecisionContext): Draft[] {
  const residents = switched ? liveAgents(context).filter((agent) => agent.worktree === worktree) : [];
  if (!switched || (residents.length < 2 && !switched.by)) return [];
  const who = switched.by ? roster.nameOf(context.tables, switched.by) : "someone";
  const where = switched.branch === null ? "a commit with no branch" : `the branch ${quotedName(switched.branch)}`;
  const text = (): string =>
    `${who} has switched your checkout to ${where}. Files may differ now, and a commit would go there.`;
  return residents
    .filter(({ id }) => id !== switched.by)
    .map(({ id }) => filesNotice({ to: id, subject: "Your checkout is on another branch", files: [], text }));
}
