import { join } from "node:path";
import { stampOf } from "../../machine/file-state.js";
import { resolveTyped } from "../../machine/paths.js";
import * as sessions from "../../projections/sessions.js";
import { readScript } from "../../shell/script.js";
import { withSubmodules } from "../../shell/threats.js";
import * as calls from "../../store/ledger/calls.js";
import { digestOf } from "../../store/ledger/ledger.js";
import * as worktrees from "../../store/ledger/worktrees.js";
import { type TaskContext, task } from "../operation.js";
import { copyEdits } from "./copy-edits.js";
import { guardCommand } from "./guard-command.js";
import { guardEdit, subjectOfEdit } from "./guard-edit.js";
import { isRecording } from "./look.js";
import type { Editor, Verdict } from "./stop-once.js";
import { locateFiles, submodulesAround, type ToolCall, worktreesOfScript } from "./tool-call.js";

export interface ToolUser extends Editor {
  cwd: string;
  isSubagent: boolean;
}

interface Starting {
  user: ToolUser;
  call: ToolCall;
  /** A reservation has stopped it already. */
  isRefused: boolean;
}

/** For a hook that cannot check in, since the log is locked. */
export const agentOfSession = task("agent_of_session", (key: string, { query }) =>
  query(({ tables }) => {
    const session = sessions.latestWithKey(tables, key);
    return session?.ended_at === null ? session.agent : undefined;
  }),
);

/** Judges a call against other agents' work, and notes that it begins. */
export const beforeTool = task("before_tool", async (starting: Starting, context): Promise<Verdict> => {
  if (!(await isRecording(context))) return {};
  const { user, call } = starting;
  return call.command === undefined ? beforeEdit(starting, context) : beforeCommand(call.command, call, user, context);
});

async function beforeEdit({ user, call, isRefused }: Starting, context: TaskContext): Promise<Verdict> {
  const files = locateFiles(call.edits, user.cwd, call.replaces);
  if (files.length === 0) return {};
  const ledger = await context.ledger();
  await copyEdits(calls.endFinishedEdits(ledger, user.session), context);
  const digest = digestOf(JSON.stringify(call.input ?? call));
  const verdict = isRefused ? {} : await guardEdit({ files, digest, via: "edit" }, user, context);
  const now = Date.now();
  for (const file of files) {
    const { worktree, path } = file;
    calls.add(ledger, {
      ...{ ...callBy(user, worktree), path, kind: file.isWhole ? "write" : "edit" },
      digest: digestOf(subjectOfEdit(file)),
      stamp: stampOf(join(worktree, path)),
      // A refused edit is noted too, since a harness may report its end like any other's.
      ...(isRefused || verdict.deny
        ? { started_at: Number.MAX_SAFE_INTEGER, ended_at: now }
        : { started_at: now, ended_at: null }),
    });
  }
  return verdict;
}

async function beforeCommand(command: string, call: ToolCall, user: ToolUser, context: TaskContext): Promise<Verdict> {
  const folder = resolveTyped(user.cwd, call.folder ?? ".");
  const { commands, gitFolders, runsJudgedGit, mayRemove, ...script } = readScript(command, folder);
  if (worktreesOfScript([folder, ...gitFolders], commands, []).length === 0 && !command.includes("/")) return {};
  const ledger = await context.ledger();
  await copyEdits(calls.endFinishedEdits(ledger, user.session), context);
  const known = worktrees.all(ledger).map(({ worktree }) => worktree);
  const threats = withSubmodules(script.threats, (from) => submodulesAround(from, known));
  const digest = digestOf(command);
  const verdict = threats.length > 0 ? await guardCommand({ threats, digest }, user, context) : {};
  if (verdict.deny) return verdict;

  const harmless = runsJudgedGit ? "git" : mayRemove ? "removing" : "shell";
  const kind = threats.some(({ effect }) => effect !== "commit") ? "destructive" : harmless;
  const begun = {
    kind,
    digest,
    path: null,
    stamp: null,
    started_at: Date.now(),
    ended_at: null,
  } as const;
  for (const worktree of worktreesOfScript(
    [folder, ...gitFolders, ...threats.map((each) => each.folder)],
    commands,
    known,
  ))
    calls.add(ledger, { ...callBy(user, worktree), ...begun });
  return verdict;
}

export function callBy(
  { session, agent, isSubagent }: ToolUser,
  worktree: string,
): Pick<calls.Call, "session" | "agent" | "is_subagent" | "worktree"> {
  return { session, agent, is_subagent: Number(isSubagent), worktree };
}
