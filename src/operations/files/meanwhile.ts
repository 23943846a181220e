// An agent whose turn for some files has come last saw them before it queued.
import { comparisonOf } from "../../globs/comparison.js";
import { stemOf } from "../../globs/glob.js";
import { harmlessJson } from "../../harmless.js";
import { type Commit, commitsSince } from "../../machine/commits.js";
import { gitFolderOf } from "../../machine/worktree.js";
import { normalize } from "../../normalize.js";
import { count, excerpt, someOf } from "../../phrases.js";
import type { Context } from "../context.js";
import { jsonLength } from "../fit.js";
import { messageAt } from "../mail/message.js";
import type { MessageHeader } from "../mail/message-view.js";
import type { TaskContext } from "../operation.js";
import { placeSeqOf, type QueuedRequest } from "./conflicts.js";

const NAMED_COMMITS = 3;
const SUBJECT_CHARACTERS = 72;

/** The request that this message tells its reader the grant of. */
export function grantedBy(seq: number, context: Context): QueuedRequest | undefined {
  const { notice, queued_seq, recipients } = messageAt(seq, context).data;
  const isOwnGrant = notice === "granted" && queued_seq && recipients.includes(context.actor.id);
  return isOwnGrant ? (context.log.at(queued_seq) as QueuedRequest) : undefined;
}

/** None where git cannot be asked: the grant stands without them. */
export async function commitsMeanwhile({ data, seq }: QueuedRequest, { query }: TaskContext): Promise<Commit[]> {
  if (!gitFolderOf(data.worktree)) return [];
  const first = await query(({ log }) => log.at(placeSeqOf({ data, seq })) as QueuedRequest);
  const stems = data.patterns.map(({ path, exact }) => (exact ? path : stemOf(path).slice(0, -1)));
  const span = { time: first.time, head: first.data.head };
  const commits = await commitsSince(data.worktree, span, stems.includes("") ? [] : stems).catch(() => []);
  return query((context) => {
    const comparison = comparisonOf(context);
    const isGranted = (path: string): boolean =>
      data.patterns.some((pattern) => comparison.covers(pattern, normalize(path, "NFC").split("/")));
    return commits.filter(({ paths }) => comparison.budget.attempt(() => paths.some(isGranted)) ?? true);
  });
}

/** A subject is a peer's words, so only a tool's result has those. */
export function meanwhileText(commits: Commit[], { withSubjects }: { withSubjects: boolean }): string {
  const label = ({ id, subject }: Commit): string =>
    withSubjects ? `${id} ${harmlessJson(excerpt(subject, SUBJECT_CHARACTERS))}` : id;
  const lacking = commits.filter(({ isLacking }) => isLacking);
  const named = lacking.length === commits.length ? "that" : someOf(lacking, NAMED_COMMITS, ({ id }) => id);
  const next =
    lacking.length > 0
      ? `Your branch lacks ${named}: merge or rebase before you edit.`
      : "Your branch has that; read the files again.";
  return `${count(commits.length, "commit")} changed them meanwhile: ${someOf(commits, NAMED_COMMITS, label)}. ${next}`;
}

type Delivered = MessageHeader & { body?: string; truncated?: true };

/** Adds to each grant in a result what has been committed meanwhile, as far as the result has room. */
export async function withCommitsMeanwhile<Result extends { messages: Delivered[] }>(
  result: Result,
  context: TaskContext,
): Promise<Result> {
  for (const message of result.messages) {
    if (message.from_kind !== "system" || !message.body || message.truncated) continue;
    const { granted, limit } = await context.query((live) => ({
      granted: grantedBy(message.seq, live),
      limit: live.resultCharacters,
    }));
    const commits = granted ? await commitsMeanwhile(granted, context) : [];
    const texts =
      commits.length > 0 ? [true, false].map((withSubjects) => meanwhileText(commits, { withSubjects })) : [];
    const text = texts.find((each) => jsonLength([result, each]) <= limit);
    if (text) message.body += ` ${text}`;
  }
  return result;
}
