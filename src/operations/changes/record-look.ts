import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import type { Place } from "../../machine/place.js";
import * as changes from "../../projections/changes.js";
import { ensureRepository } from "../agents/placement.js";
import type { DecisionContext } from "../context.js";
import { groupBy } from "../group-by.js";
import { internal } from "../operation.js";
import type { Ended, Findings, Started, Where } from "./findings.js";
import { tellHolders, tellOfLosses, tellOfSwitch } from "./tell.js";
import { inParts } from "./words.js";

interface Look {
  site: changes.Site;
  /** Its id, or where to find it if no agent has been there. */
  repository: string | Place;
  findings: Findings;
}

/** Several processes may look at once, so only what is still news is logged. */
export const recordLook = internal("record_look", ({ site, repository, findings }: Look, context): Draft[] => {
  const { tables } = context;
  const { id, drafts } =
    typeof repository === "string" ? { id: repository, drafts: [] } : ensureRepository(repository, context);
  const where = { ...site, repository: id };
  const openOf = ({
    agent,
    path,
    worktree = site.worktree,
  }: Pick<Ended, "agent" | "path" | "worktree">): changes.Change | undefined =>
    changes.toFile(tables, { ...site, worktree }, path).find((change) => change.agent === agent);
  const ended = findings.ended.filter((each) => openOf(each)?.origin === each.origin);
  const isEnding = new Set(ended.map(({ agent, path }) => `${agent} ${path}`));
  const started = withinLimit(
    findings.started.filter((each) => !openOf(each) || isEnding.has(`${each.agent} ${each.path}`)),
    context,
  );
  // An author that is known gives the change an event, and whoever logs that tells of it.
  const logged = new Set([...started, ...ended].map(({ path }) => path));
  const raced = new Set([...findings.started, ...findings.ended].map(({ path }) => path));
  const byShell = findings.byShell.filter(({ path }) => logged.has(path) || !raced.has(path));
  const news = [
    ...endings(ended, where),
    ...starts(started, where),
    ...tellOfLosses(ended, where, context),
    ...tellHolders(byShell, where, context),
    ...tellOfSwitch(findings.switched, where, context),
  ];
  return news.length > 0 ? [...drafts, ...news] : [];
});

function withinLimit(started: Started[], { tables }: DecisionContext): Started[] {
  return [...groupBy(started, ({ agent }) => agent)].flatMap(([agent, own]) => {
    const room = LIMITS.changedFiles - changes.countOfAgent(tables, agent);
    // A command may leave any number of files behind, and they must not crowd out an edit.
    return own.filter(({ via }, index) => via === "edit" || index < room);
  });
}

function starts(started: Started[], where: Where): Draft[] {
  return [...groupBy(started, ({ agent, via }) => `${agent} ${via}`).values()].flatMap(inParts).map((part): Draft => {
    const { agent, via } = part[0] as Started;
    return { type: "change.started", by: agent, data: { ...where, agent, via, paths: part.map(({ path }) => path) } };
  });
}

function endings(ended: Ended[], where: Where): Draft[] {
  const kindOf = ({ agent, reason, by, commit, worktree }: Ended): string =>
    [agent, reason, by, commit, worktree].join();
  return [...groupBy(ended, kindOf).values()].flatMap(inParts).map((part): Draft => {
    const { agent, reason, by, commit, worktree = where.worktree } = part[0] as Ended;
    const paths = part.map(({ path }) => path);
    const data = {
      ...where,
      worktree,
      agent,
      paths,
      reason,
      ...(by && by !== agent && { by }),
      ...(commit && { commit }),
    };
    return { type: "change.ended", data };
  });
}
