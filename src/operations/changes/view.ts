import { constants } from "node:fs";
import { dirname, join } from "node:path";
import { LIMITS } from "../../limits.js";
import { changedAt, type FileState, MISSING, readState, stampOf, timesOfEntries } from "../../machine/file-state.js";
import { nearestExisting } from "../../machine/paths.js";
import { blobAt, type Move, movesOf, type Status } from "../../machine/worktree.js";
import * as calls from "../../store/ledger/calls.js";
import * as copies from "../../store/ledger/copies.js";
import type { Ledger } from "../../store/ledger/ledger.js";
import * as worktrees from "../../store/ledger/worktrees.js";
import { authorOf, removerOf } from "./authors.js";
import { isSame, survivingShare, type Version } from "./survival.js";

/** A file and its folder may be stamped a tick apart. */
const SAME_MOMENT_MILLISECONDS = 5;

/** A file as one look has found it. */
export interface FoundFile {
  path: string;
  stamp: string;
  time: number;
  isUncommitted: boolean;
  author: calls.Call | undefined;
}

/** What git, the disk and the ledger say of a worktree during one look. Nothing is asked twice. */
export class WorktreeView {
  readonly calls: calls.Call[];
  readonly before: worktrees.Followed | undefined;
  private readonly entryTimes = new Map<string, number[]>();
  private readonly reflogs = new Map<string, Promise<Move[]>>();

  /** `status` is undefined if the worktree has been removed. */
  constructor(
    readonly worktree: string,
    readonly status: Status | undefined,
    readonly startedAt: number,
    readonly ledger: Ledger,
  ) {
    this.calls = calls.all(ledger).filter((call) => call.worktree === worktree);
    this.before = worktrees.get(ledger, worktree);
  }

  get head(): string | null {
    return this.status?.head ?? null;
  }

  file(path: string): FoundFile {
    const absolute = join(this.worktree, path);
    const found = { path, stamp: stampOf(absolute), time: changedAt(absolute, this.worktree) };
    const author =
      found.stamp === MISSING && this.wasAddedTo(absolute, found.time)
        ? removerOf(path, Math.min(found.time, this.before?.looked_at ?? found.time), found.time, this.calls)
        : authorOf(found, this.calls);
    return { ...found, isUncommitted: !!this.status?.files.has(path), author };
  }

  /** A missing file has only its folder's time, and that is another file's if one was put there last. */
  private wasAddedTo(missing: string, time: number): boolean {
    const folder = nearestExisting(dirname(missing));
    if (!this.entryTimes.has(folder)) this.entryTimes.set(folder, timesOfEntries(folder));
    return this.entryTimes.get(folder)?.some((each) => Math.abs(each - time) < SAME_MOMENT_MILLISECONDS) ?? false;
  }

  read(path: string): FileState {
    return readState(join(this.worktree, path), LIMITS.copyBytes);
  }

  moves(ref: "HEAD" | "refs/stash"): Promise<Move[]> {
    if (!this.reflogs.has(ref)) this.reflogs.set(ref, this.head ? movesOf(this.worktree, ref) : Promise.resolve([]));
    return this.reflogs.get(ref) as Promise<Move[]>;
  }

  isCopyOf(copy: copies.FileCopy, { mode, content }: FileState): boolean {
    if (copy.mode === null || mode === null) return copy.mode === mode;
    if ((copy.mode ^ mode) & constants.S_IXUSR) return false;
    return content !== null && copy.bytes === content.length && isSame(copies.contentOf(this.ledger, copy), content);
  }

  /** Measures how much of a copy's work each version of its file holds. */
  async gauge(copy: copies.FileCopy): Promise<(version: Version) => number> {
    const base = await blobAt(this.worktree, copy.base, copy.path);
    const worked = copies.contentOf(this.ledger, copy);
    return (version) => survivingShare(base, worked, version);
  }
}
