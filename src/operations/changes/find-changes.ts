import { LIMITS } from "../../limits.js";
import { type FileState, MISSING } from "../../machine/file-state.js";
import { ignoredAmong } from "../../machine/worktree.js";
import type { Change } from "../../projections/changes.js";
import * as copies from "../../store/ledger/copies.js";
import * as seen from "../../store/ledger/seen.js";
import { groupBy } from "../group-by.js";
import { commandsDuring } from "./authors.js";
import { type Ending, fateOf, GONE_SHARE } from "./fate.js";
import type { Ended, Findings, Started } from "./findings.js";
import { differOnlyInLayout } from "./survival.js";
import type { FoundFile, WorktreeView } from "./view.js";

/** A command that is still running gets this long to put a file back, as `git stash pop` would. */
const PATIENCE_MILLISECONDS = 10_000;
/** With more files gone at once, only an exact copy counts as moved. */
const COMPARED_MOVES = 5;
const COPIED_IN_ONE_LOOK_BYTES = 64 * 1024 * 1024;

/** Work that is in a file again. If it is `exact`, the file holds nothing else, and whoever put it there has no part in it. */
interface Return {
  agent: string;
  copy: copies.FileCopy;
  isExact: boolean;
}

/** Compares a worktree's files with the changes that the log has open there, and keeps their copies current. */
export class ChangeFinder {
  readonly findings: Findings = { started: [], ended: [], byShell: [] };
  /** The lost copies whose work is back. */
  readonly returned: copies.FileCopy[] = [];
  /** Some file was being written, and has to be looked at again. */
  isUnsettled = false;
  private readonly owners: Map<string, Change[]>;
  private readonly lost: Map<string, copies.FileCopy[]>;
  private readonly unowned: Map<string, string>;
  private readonly vanished = new Map<Ended, copies.FileCopy>();
  private room = COPIED_IN_ONE_LOOK_BYTES;

  constructor(
    private readonly view: WorktreeView,
    open: Change[],
    private readonly isPatient: boolean,
  ) {
    const { ledger, worktree } = view;
    const lost = copies.lost(ledger).filter((copy) => copy.worktree === worktree && copies.isWhole(copy));
    this.owners = groupBy(open, ({ path }) => path);
    this.lost = groupBy(lost, ({ path }) => path);
    this.unowned = seen.unowned(ledger, worktree);
  }

  async run(isWhole: boolean): Promise<void> {
    const { ledger, worktree, status } = this.view;
    const touched: [FoundFile, Change[]][] = [];
    for (const [index, path] of [...new Set([...this.owners.keys(), ...(status?.files.keys() ?? [])])].entries()) {
      if (index % LIMITS.pageItems === LIMITS.pageItems - 1) await new Promise(setImmediate);
      // Such a name is not UTF-8, so it cannot be spelled in the log or opened again.
      if (path.includes("\ufffd") && !this.owners.has(path)) continue;
      const file = this.view.file(path);
      if (this.isAsRecorded(file)) continue;
      if (this.isInFlux(file)) this.isUnsettled = true;
      else touched.push([file, await this.followOwners(file)]);
    }
    for (const [file, owners] of touched) if (file.isUncommitted) await this.attribute(file, owners);
    if (status) await this.findIgnored();
    for (const path of isWhole ? this.unowned.keys() : [])
      if (!status?.files.has(path)) seen.forgetUnowned(ledger, worktree, path);
  }

  private isAsRecorded({ path, stamp, isUncommitted, author }: FoundFile): boolean {
    const { ledger, head } = this.view;
    const kept = this.owners.get(path)?.map((change) => copies.ofChange(ledger, change));
    if (!kept) return this.unowned.get(path) === stamp && !author?.path;
    if (!isUncommitted || kept.some((copy) => copy?.stamp !== stamp)) return false;
    for (const copy of kept) if (copy && copy.base !== head) copies.rebase(ledger, copy, head);
    return true;
  }

  private isInFlux({ path, time, author }: FoundFile): boolean {
    const now = Date.now();
    // What git has said of it is out of date. A time in the future is only another computer's clock.
    if (time > this.view.startedAt + 1 && time <= now + 1) return true;
    const isRunning = !author?.path && commandsDuring(this.view.calls, time).some(({ ended_at }) => ended_at === null);
    return this.isPatient && isRunning && this.owners.has(path) && Math.abs(now - time) < PATIENCE_MILLISECONDS;
  }

  /** Gives the changes to this file that go on. */
  private async followOwners(file: FoundFile): Promise<Change[]> {
    const { ledger, head } = this.view;
    const owners = this.owners.get(file.path) ?? [];
    const staying: Change[] = [];
    for (const change of owners) {
      const fate = await fateOf(change, file, this.view, owners);
      const copy = copies.ofChange(ledger, change);
      if (typeof fate !== "string") {
        this.end(change, fate, copy, file);
        if (fate.isPartial) this.findings.started.push({ ...change, via: "return", state: this.view.read(file.path) });
        continue;
      }
      staying.push(change);
      const state = this.view.read(file.path);
      // To touch a file, to format it or to put it back as it was, is no change of one's own.
      const isFormatted =
        copy && !file.author?.path && differOnlyInLayout(copies.contentOf(ledger, copy), state.content);
      if (isFormatted || (copy && this.view.isCopyOf(copy, state))) file.author = undefined;
      // If it has been written again meanwhile, the next look says by whom.
      if (state.stamp !== file.stamp) this.isUnsettled = true;
      else if (fate === "edited") copies.keep(ledger, { ...change, base: head }, this.withinRoom(state), Date.now());
      else if (copy) copies.restamp(ledger, copy, file.stamp);
    }
    return staying;
  }

  private end(
    { agent, path, origin }: Change,
    ending: Ending,
    copy: copies.FileCopy | undefined,
    file: FoundFile,
  ): void {
    // An agent's own command may have taken more than it meant to.
    const isMissed = /^(lost|stashed)$/.test(ending.reason) || ending.by === agent;
    const ended: Ended = { ...ending, agent, path, origin, isRecoverable: isMissed && !!copy && copies.isWhole(copy) };
    this.findings.ended.push(ended);
    if (copy?.bytes && isMissed && file.stamp === MISSING) this.vanished.set(ended, copy);
  }

  withinRoom(state: FileState): FileState {
    const bytes = state.content?.length ?? 0;
    if (bytes > this.room) return { ...state, content: null };
    this.room -= bytes;
    return state;
  }

  private async attribute(file: FoundFile, owners: Change[]): Promise<void> {
    const { view, findings } = this;
    const { path, stamp, time, author } = file;
    const agents = new Set(owners.map(({ agent }) => agent));
    const start = (agent: string, via: Started["via"], state: () => FileState): void => {
      const hasRoom = via !== "shell" || findings.started.length < 2 * LIMITS.changedFiles;
      if (hasRoom && !agents.has(agent)) findings.started.push({ agent, path, via, state: state() });
      agents.add(agent);
    };
    const returns = await this.returnsTo(path);
    for (const { agent, copy } of returns)
      start(agent, "return", () => ({ stamp, mode: copy.mode, content: copies.contentOf(view.ledger, copy) }));
    if (returns.some(({ isExact }) => isExact)) return;

    const runners = author?.path ? [] : commandsDuring(view.calls, time).map(({ agent }) => agent);
    const isNews = author?.agent ? !agents.has(author.agent) : owners.length === 0;
    if (runners.length > 0 && isNews) findings.byShell.push({ path, runners });
    if (author?.agent) start(author.agent, author.path ? "edit" : "shell", () => this.withinRoom(view.read(path)));
    // These would otherwise be judged again at each look, and a deletion by an ever later time.
    if (agents.size === 0 && (runners.length > 0 || stamp === MISSING || this.lost.has(path)))
      seen.note(view.ledger, { worktree: view.worktree, agent: seen.NOBODY, path, stamp, at: Date.now() });
  }

  /** The work that has just gone from another path, or was lost at this one. It is its owner's again. */
  private async returnsTo(path: string): Promise<Return[]> {
    const { view } = this;
    if (!this.lost.has(path) && this.vanished.size === 0) return [];
    const state = view.read(path);
    const isNew = !this.owners.has(path) && /[?A]/.test(view.status?.files.get(path) ?? "");
    const returns: Return[] = [];
    for (const [ended, copy] of this.vanished) {
      if (ended.reason === "moved") continue;
      const isExact = view.isCopyOf(copy, state);
      const mayBeEdited = !isExact && isNew && this.vanished.size <= COMPARED_MOVES;
      if (!isExact && !(mayBeEdited && (await view.gauge(copy))(state.content) > GONE_SHARE)) continue;
      Object.assign(ended, { reason: "moved", isRecoverable: false });
      returns.push({ agent: ended.agent, copy, isExact });
    }
    for (const copy of this.lost.get(path) ?? []) {
      const isExact = view.isCopyOf(copy, state);
      if (!isExact && !(copy.agent && state.content && (await view.gauge(copy))(state.content) === 1)) continue;
      this.returned.push(copy);
      if (copy.agent) returns.push({ agent: copy.agent, copy, isExact });
    }
    return returns;
  }

  /** Git lists an ignored file no more than a committed one. */
  private async findIgnored(): Promise<void> {
    const unlisted = this.findings.ended.filter(({ reason, by }) => /^(committed|reverted)$/.test(reason) && !by);
    const paths = unlisted.map(({ path }) => path);
    const ignored = await ignoredAmong(this.view.worktree, paths);
    for (const ended of unlisted)
      if (ignored.has(ended.path)) Object.assign(ended, { reason: "ignored", commit: undefined });
  }
}
