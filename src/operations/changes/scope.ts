import { existsSync } from "node:fs";
import { gitFolderOf, worktreesOf } from "../../machine/worktree.js";
import * as changes from "../../projections/changes.js";
import * as repositories from "../../projections/repositories.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import { repositoryHere } from "../agents/placement.js";
import type { QueryContext } from "../context.js";
import type { TaskContext } from "../operation.js";

/** A repository that a caller asks about, with its worktrees on this machine and on others. */
export interface Checkouts {
  id: string | undefined;
  name: string | null;
  /** Those that share their history are in one list. Separate clones are not. */
  clones: string[][];
  elsewhere: changes.Site[];
}

/** The caller's repository, and those inside it in which agents have changes. Whoever asks from outside any, or for `all`, means every one that agents have worked in. */
export async function checkoutsFor(all: boolean | undefined, context: TaskContext): Promise<Checkouts[]> {
  const known = await context.query((live) => {
    const own = live.place && gitFolderOf(live.place.worktree) ? live.place : undefined;
    const here = repositoryHere(live);
    const ids = all || (!own && here === undefined) ? repositories.all(live.tables).map(({ id }) => id) : [];
    const inner = changes.sites(live.tables).filter(({ worktree }) => own && worktree.startsWith(`${own.worktree}/`));
    return [...new Set([...(own || here ? [here] : []), ...inner.map(({ repository }) => repository), ...ids])].map(
      (id) => ({
        id,
        name: id ? repositories.nameOf(live.tables, id) : (own?.repositoryName ?? null),
        sites: [
          ...(own && id === here ? [{ machine: context.machine, worktree: own.worktree }] : []),
          ...sitesOf(id, context.machine, live),
        ],
      }),
    );
  });
  const found: Checkouts[] = [];
  for (const { sites, ...repository } of known) {
    const clones: string[][] = [];
    for (const { worktree } of sites.filter(({ machine }) => machine === context.machine)) {
      if (existsSync(worktree) && gitFolderOf(worktree) && !clones.flat().includes(worktree))
        clones.push(await worktreesOf(worktree).catch(() => [worktree]));
    }
    const others = sites.filter(({ machine }) => machine !== context.machine);
    const elsewhere = [...new Map(others.map((site) => [`${site.machine} ${site.worktree}`, site])).values()];
    found.push({ ...repository, clones, elsewhere });
  }
  return found;
}

function sitesOf(id: string | undefined, own: string, { tables }: QueryContext): changes.Site[] {
  const residents = roster.all(tables).flatMap(({ id: agent, repository, worktree, is_retired }) => {
    if (repository !== id || !worktree || is_retired) return [];
    return { machine: sessions.latestOf(tables, agent)?.process?.machine ?? own, worktree };
  });
  const changed = changes.sites(tables).filter(({ repository }) => repository === id);
  return [...changed.map(({ machine, worktree }) => ({ machine, worktree })), ...residents];
}
