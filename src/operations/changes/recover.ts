import { lstatSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { PostbookError, quoted } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { isoTime } from "../../machine/clock.js";
import { type FileState, putBack, readState } from "../../machine/file-state.js";
import { isWithin, nearestExisting, resolveTyped, throughLinks } from "../../machine/paths.js";
import { gitFields, gitFolderOf, statusOf } from "../../machine/worktree.js";
import { someOf } from "../../phrases.js";
import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import * as calls from "../../store/ledger/calls.js";
import * as copies from "../../store/ledger/copies.js";
import { hasLedger, type Ledger } from "../../store/ledger/ledger.js";
import { requireAgent } from "../agents/names.js";
import { repositoryHere } from "../agents/placement.js";
import { briefly, unless } from "../brief.js";
import type { QueryContext } from "../context.js";
import { isAbandoned } from "../files/conflicts.js";
import { describeReservation, reservationView } from "../files/reservation-view.js";
import { Room } from "../fit.js";
import { groupBy } from "../group-by.js";
import { TEXT } from "../input/fields.js";
import { action, type TaskContext } from "../operation.js";
import { guardEdit } from "./guard-edit.js";
import { catchUpOnChanges } from "./keep-up.js";
import { isRecording, look } from "./look.js";
import { reservationsOn } from "./peers.js";
import type { Editor } from "./stop-once.js";
import { isSame } from "./survival.js";

export interface LostView {
  path: string;
  worktree: string;
  /** Whose work it is. Null for what `recover` has replaced, where that was nobody's. */
  agent: string | null;
  lost_at: string;
  /** Who caused the loss, where that is known. */
  by: string | null;
  /** Null if the work was to delete the file. */
  bytes: number | null;
}

export interface Recovery {
  /** Without paths: what can be recovered, newest first. */
  recoverable?: LostView[];
  recoverable_omitted?: number;
  /** `replaced` says that the file held uncommitted work, which can now be recovered in its turn. */
  recovered?: (LostView & { replaced: boolean })[];
  warning?: string;
  unread: number;
}

/** A copy, and the worktree that it goes back to. */
type Chosen = copies.FileCopy & { target: string };

export const recover = action({
  name: "recover",
  description: "Put back lost uncommitted work. Without paths, list it.",
  access: "anyone",
  isLocalOnly: true,
  tool: { group: "files", order: 5, effect: "sets" },
  fields: {
    paths: {
      type: "array",
      items: { ...TEXT, minLength: 1 },
      maxItems: LIMITS.listItems,
      description: "Files or folders",
    },
    of: { ...TEXT, description: "Only this agent's work" },
  },
  usesPlace: () => "any",
  prepare: catchUpOnChanges,

  async run({ paths = [], of }, context): Promise<Recovery> {
    const lost = hasLedger(context.home) ? copies.lost(await context.ledger()).filter(copies.isWhole) : [];
    const { chosen, result } = await context.query((live) => {
      const owner = of === undefined ? undefined : requireAgent(live.tables, of).id;
      const candidates = lost.filter(({ agent }) => owner === undefined || agent === owner);
      if (paths.length === 0) return { chosen: [], result: listOf(candidates, live) };
      const chosen = newest(
        paths.flatMap((typed) => choose(typed, candidates, live)),
        ({ target, path }) => join(target, path),
      );
      requireUnreserved(chosen, live);
      return { chosen, result: {} };
    });
    const recovered = paths.length > 0 && (await putAllBack(chosen, context));
    const outdated = await committedSince(chosen);
    return context.query((live) => ({
      ...result,
      ...(outdated.length > 0 && {
        warning: `The copy of ${someOf(outdated)} is older than the last commit to it, and undoes that. See \`git diff\`.`,
      }),
      ...(recovered && {
        recovered: chosen.map((copy, index) => ({
          ...viewOf(copy, live),
          worktree: copy.target,
          replaced: !!recovered[index],
        })),
      }),
      unread: inbox.unreadCount(live.tables, live.actor.id),
    }));
  },

  brief({ recoverable, recovered }, _input, { place }): object {
    const shorten = ({ path, agent, worktree, by, bytes, replaced }: LostView & { replaced?: boolean }): object =>
      briefly({ path, agent, worktree: unless(worktree, place?.worktree), by, deleted: bytes === null, replaced });
    return recovered ? { recovered: recovered.map(shorten) } : { recoverable: recoverable?.map(shorten) };
  },
});

async function committedSince(chosen: Chosen[]): Promise<string[]> {
  const found: string[] = [];
  for (const group of groupBy(chosen, ({ target, base }) => `${base} ${target}`).values()) {
    const { target, base } = group[0] as Chosen;
    const args = ["diff-tree", "-r", "--name-only", "-z", base ?? "HEAD", "HEAD"];
    const changed = new Set(await gitFields(target, args).catch(() => []));
    found.push(...group.map(({ path }) => path).filter((path) => changed.has(path)));
  }
  return found;
}

function newest<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first as Item);
}

function viewOf(
  { path, worktree, agent, lost_at, lost_by, bytes }: copies.FileCopy,
  { tables }: QueryContext,
): LostView {
  const nameOf = (id: string | null): string | null => id && roster.nameOf(tables, id);
  return { path, worktree, agent: nameOf(agent), lost_at: isoTime(lost_at ?? 0), by: nameOf(lost_by), bytes };
}

function listOf(lost: copies.FileCopy[], context: QueryContext): Omit<Recovery, "unread"> {
  const here = repositoryHere(context);
  const isHere = ({ repository, worktree }: copies.FileCopy): boolean =>
    here === undefined || repository === here || isWithin(worktree, context.place?.worktree ?? "/");
  const keyOf = ({ worktree, path, bytes }: copies.FileCopy): string => `${bytes} ${join(worktree, path)}`;
  // What `recover` has replaced may have been some agent's, and is then listed as that.
  const owned = new Set(lost.filter(({ agent }) => agent).map(keyOf));
  const own = lost.filter((copy) => isHere(copy) && (copy.agent || !owned.has(keyOf(copy))));
  const all = newest(own, ({ worktree, path, agent }) => `${agent} ${join(worktree, path)}`);
  const views = all.slice(0, LIMITS.pageItems).map((copy) => viewOf(copy, context));
  const recoverable = new Room(context.resultCharacters).takePage(views);
  return {
    recoverable,
    ...(recoverable.length < all.length && { recoverable_omitted: all.length - recoverable.length }),
  };
}

/** What an agent has thrown away itself comes back only if it is asked for by name. */
function isOwnDiscard({ agent, lost_by }: copies.FileCopy): boolean {
  return lost_by !== null && (agent === null || agent === lost_by);
}

/** A notice gives paths from the worktree's root, so that is tried too. The work of a removed worktree comes to the caller's. */
function choose(typed: string, lost: copies.FileCopy[], context: QueryContext): Chosen[] {
  const { cwd = "/", worktree: own = "/" } = context.place ?? {};
  const here = repositoryHere(context);
  const placed = lost.flatMap((copy): Chosen | [] => {
    if (gitFolderOf(copy.worktree)) return { ...copy, target: copy.worktree };
    return copy.repository === here && gitFolderOf(own) ? { ...copy, target: own } : [];
  });
  for (const from of [cwd, own]) {
    const named = typed.startsWith("~") ? resolveTyped(from, typed) : resolve(from, typed);
    const real = join(throughLinks(dirname(named)), named.slice(dirname(named).length));
    // A folder's copies are those of its own worktree, and not of another that lies inside it.
    const isNamed = (root: string, path: string): boolean => isWithin(real, root) && isWithin(join(root, path), real);
    const found = placed
      .filter(({ worktree, target, path }) => isNamed(worktree, path) || isNamed(target, path))
      .filter((copy) => !isOwnDiscard(copy) || join(copy.target, copy.path) === real);
    if (found.length > 0) return found;
  }
  throw new PostbookError(
    "not_found",
    `No lost copy of ${quoted(typed)} is kept, so nothing was changed.`,
    "`postbook recover` (recover, with no paths) lists what can be recovered. The work may be back already.",
  );
}

function requireUnreserved(chosen: Chosen[], context: QueryContext): void {
  if (context.actor.kind === "director") return;
  for (const [worktree, group] of groupBy(chosen, ({ target }) => target)) {
    const where = { worktree, repository: (group[0] as Chosen).repository };
    for (const [path, held] of reservationsOn(
      group.map((copy) => copy.path),
      where,
      context,
    )) {
      if (held.agent === context.actor.id || isAbandoned(held, context)) continue;
      const cause = `${path}: ${describeReservation(reservationView(held, context), context.now)}. Nothing was changed.`;
      throw new PostbookError("reserved", cause, "Ask the holder by mail. The copy is kept meanwhile.");
    }
  }
}

/** What is there now. It is refused unless that can be copied first. */
function replaceable({ target, path }: Chosen): FileState {
  const absolute = join(target, path);
  const refuse = (cause: string): never => {
    throw new PostbookError(
      "forbidden",
      `${quoted(path)} ${cause}, so nothing was changed.`,
      "Move that aside, and try again.",
    );
  };
  const parent = nearestExisting(dirname(absolute));
  if (throughLinks(parent) !== parent || !lstatSync(parent).isDirectory())
    refuse("has a link or a file in a folder's place");
  if (lstatSync(absolute, { throwIfNoEntry: false })?.isDirectory()) refuse("is a folder now");
  const state = readState(absolute, LIMITS.copyBytes);
  if (state.mode !== null && state.content === null) refuse("is now a file that is too large to keep a copy of");
  return state;
}

/** Says for each whether it has replaced uncommitted work. */
async function putAllBack(chosen: Chosen[], context: TaskContext): Promise<boolean[]> {
  const ledger = await context.ledger();
  const { actor } = await context.query((live) => live);
  const editor = { session: `recover ${actor.id}`, agent: actor.kind === "agent" ? actor.id : null };
  const isRecorded = await isRecording(context);
  for (const copy of chosen) replaceable(copy);
  if (isRecorded && actor.kind !== "director") {
    const files = chosen.map(({ target: worktree, path }) => ({ worktree, path, isWhole: true }));
    const { deny } = await guardEdit({ files, digest: 0, via: "recover" }, editor, context);
    if (deny)
      throw new PostbookError(
        "reserved",
        deny.replace("Postbook: s", "S"),
        "What it replaces can be recovered in its turn.",
      );
  }
  const replaced = new Map<Chosen, number | undefined>();
  for (const [worktree, group] of groupBy(chosen, ({ target }) => target)) {
    const paths = group.map(({ path }) => path);
    const uncommitted = (await statusOf(worktree)).files;
    for (const copy of group) replaced.set(copy, putOneBack(copy, uncommitted.has(copy.path), editor, ledger));
    if (isRecorded) await look({ worktree, paths }, context);
  }
  for (const [copy, id] of replaced) {
    if (id) copies.markLost(ledger, { id, agent: null, lost_at: Date.now(), lost_by: actor.id, stash: null });
    copies.remove(ledger, copy);
  }
  return chosen.map((copy) => replaced.get(copy) !== undefined);
}

/** Gives the copy of what it has replaced, unless git has that. */
function putOneBack(copy: Chosen, isUncommitted: boolean, editor: Editor, ledger: Ledger): number | undefined {
  const { target: worktree, path } = copy;
  const [present, content, now] = [replaceable(copy), copies.contentOf(ledger, copy), Date.now()];
  const isKept = isUncommitted && present.mode !== null && !isSame(present.content, content);
  const id = isKept ? copies.keep(ledger, { ...copy, worktree, origin: null, agent: null }, present, now) : undefined;
  if (id) copies.markLost(ledger, { id, agent: null, lost_at: now, lost_by: editor.agent, stash: null });
  putBack(join(worktree, path), { mode: copy.mode, content });
  const call = { ...editor, worktree, path, kind: "write", digest: 0, stamp: present.stamp, is_subagent: 0 } as const;
  calls.add(ledger, { ...call, started_at: now, ended_at: Date.now() + 1 });
  return id;
}
