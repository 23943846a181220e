import { join } from "node:path";
import { changedAt, stampOf } from "../../machine/file-state.js";
import { resolveTyped, throughLinks } from "../../machine/paths.js";
import * as changes from "../../projections/changes.js";
import { readScript } from "../../shell/script.js";
import * as calls from "../../store/ledger/calls.js";
import { digestOf, hasLedger, type Ledger } from "../../store/ledger/ledger.js";
import * as seen from "../../store/ledger/seen.js";
import * as stops from "../../store/ledger/stops.js";
import * as worktrees from "../../store/ledger/worktrees.js";
import { groupBy } from "../group-by.js";
import { type TaskContext, task } from "../operation.js";
import { callBy, type ToolUser } from "./before-tool.js";
import { copyEdits } from "./copy-edits.js";
import { subjectOfEdit } from "./guard-edit.js";
import { isRecording, outOfStep } from "./look.js";
import { liveAgents } from "./peers.js";
import { lookQuickly } from "./quick-look.js";
import { filesReadBy, locateFiles, type ToolCall, worktreeAround } from "./tool-call.js";
import { callWatcher } from "./watcher-bell.js";

/** How many of an agent's files each hook looks at. The watcher looks at the rest. */
const CHECKED_CHANGES = 100;
/** An edit whose start no hook has reported counts only if its file was written a moment ago. */
const UNANNOUNCED_MILLISECONDS = 10_000;

export interface Pause {
  user: ToolUser;
  finished: ToolCall[];
  /** After `tools`, others may still run. A `round` has seen all of them end. A command may outlast its `turn`. */
  after: "tools" | "round" | "turn" | "prompt" | "start" | "end";
}

/** Notes what a session's calls have done, and whether its files are still as it left them. */
export const afterTools = task("after_tools", async ({ user, finished, after }: Pause, context): Promise<void> => {
  const own = worktreeAround(throughLinks(user.cwd));
  const mayBeFirst = (own && after === "start") || finished.some(({ edits }) => edits?.length);
  if (!(mayBeFirst || hasLedger(context.home)) || !(await isRecording(context))) return;
  const ledger = await context.ledger();
  const { session } = user;
  const now = Date.now();
  const ended = finished.flatMap((call) => endCall(call, user, ledger));
  if (after !== "tools")
    ended.push(...calls.endAll(ledger, session, now, { isSure: after === "round", isLast: after === "end" }));
  stops.markHeard(ledger, session);
  await copyEdits(ended, context);

  // What a person has done since the last turn must not pass for the work of this one's first command.
  const isNewTurn = own && (after === "prompt" || after === "start");
  const asked = new Set([...ended.map(({ worktree }) => worktree), ...(isNewTurn ? [own] : [])]);
  for (const worktree of asked) worktrees.askForLook(ledger, worktree, now);
  const ranGit = ended.filter(({ kind }) => kind === "git" || kind === "destructive").map(({ worktree }) => worktree);
  const hasPeers =
    (ranGit.length > 0 || isNewTurn) && (await context.query(liveAgents)).some(({ id }) => id !== user.agent);
  const urgent = [...(hasPeers ? ranGit : []), ...(own && after === "start" ? [own] : [])];
  for (const worktree of new Set(urgent)) await lookQuickly({ worktree }, context);
  const hasRunCommand = ended.some(({ path }) => path === null);
  if (!hasRunCommand && after !== "end") await checkOwnFiles(user, context);
  if (asked.size > 0 || after === "end")
    callWatcher(ledger, context.home, { mayStartOne: ended.length > 0 || !!hasPeers });
});

function endCall(call: ToolCall, user: ToolUser, ledger: Ledger): calls.Call[] {
  const { session, agent, cwd } = user;
  const now = Date.now();
  const folder = resolveTyped(cwd, call.folder ?? ".");
  const reads = call.command === undefined ? call.reads : filesReadBy(readScript(call.command, folder).commands);
  for (const { worktree, path } of agent ? locateFiles(reads, cwd) : [])
    seen.note(ledger, { worktree, agent: agent as string, path, stamp: stampOf(join(worktree, path)), at: now });
  if (call.command !== undefined) return calls.end(ledger, session, digestOf(call.command), now);

  return locateFiles(call.edits, cwd, call.replaces).flatMap((file) => {
    const { worktree, path, isWhole } = file;
    const digest = digestOf(subjectOfEdit(file));
    const announced = calls.end(ledger, session, digest, now);
    if (announced.length > 0 || calls.hasEdit(ledger, session, digest)) return announced;
    const started_at = changedAt(join(worktree, path), worktree);
    if (now - started_at > UNANNOUNCED_MILLISECONDS) return [];
    const kind = isWhole ? "write" : "edit";
    const edit = { ...callBy(user, worktree), kind, digest: 0, path, stamp: "", started_at, ended_at: now } as const;
    calls.add(ledger, edit);
    return { ...edit, is_sure: 1 };
  });
}

/** A loss is said at the next hook, whoever caused it and however long the session was idle. */
async function checkOwnFiles({ agent }: ToolUser, context: TaskContext): Promise<void> {
  const open = await context.query(({ tables }) => changes.ofAgent(tables, agent ?? "", CHECKED_CHANGES));
  const here = open.filter(({ machine }) => machine === context.machine);
  for (const [worktree, stale] of groupBy(outOfStep(here, await context.ledger()), (change) => change.worktree))
    await lookQuickly({ worktree, paths: stale.map(({ path }) => path), isPatient: true }, context);
}
