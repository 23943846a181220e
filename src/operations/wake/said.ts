// Postbook's own news is said outright, so that no call is needed to learn it.
import { type Draft, type LoggedEvent, ofType } from "../../events/event.js";
import { within } from "../../machine/clock.js";
import { someOf } from "../../phrases.js";
import * as roster from "../../projections/roster.js";
import * as unsaid from "../../projections/unsaid.js";
import { namedFiles } from "../changes/words.js";
import type { Context } from "../context.js";
import type { QueuedRequest } from "../files/conflicts.js";
import { commitsMeanwhile, grantedBy, meanwhileText } from "../files/meanwhile.js";
import { messageAt } from "../mail/message.js";
import { markRead } from "../mail/receipts.js";
import type { TaskContext } from "../operation.js";

/** What one hook has room for. The rest wait for the next. */
const SAID_CHARACTERS = 1000;
const SAID_NOTICES = 4;
const NAMED_AGENTS = 3;
const GIT_MILLISECONDS = 1000;

export function saidText(seq: number, context: Context): string {
  return `Postbook: ${messageAt(seq, context).data.said}`;
}

/**
 * The notices that a hook is to say now, and those that need no reading: a quiet one that holds nothing more, and
 * `afterStep`, a grant that the model has had before it.
 */
export function toSay(afterStep: boolean, context: Context): { seqs: number[]; read: Draft[] } {
  const { tables, log, actor } = context;
  let room = SAID_CHARACTERS;
  const seqs = unsaid.of(tables, actor.id, SAID_NOTICES).filter((seq, index) => {
    room -= saidText(seq, context).length;
    return index === 0 || room >= 0;
  });
  const whole = seqs.filter((seq) => {
    const { quiet, said } = messageAt(seq, context).data;
    return quiet && said === log.content(seq)?.body;
  });
  const message_seqs = [...(afterStep ? unsaid.grantsSaidTo(tables, actor.id) : []), ...whole];
  return { seqs, read: message_seqs.length > 0 ? [{ type: "message.read", data: { message_seqs } }] : [] };
}

export function queuedText(seqs: number[], { tables, log }: Context): string {
  const requests = seqs.map((seq) => (log.at(seq) as QueuedRequest).data);
  const names = [...new Set(requests.map(({ agent }) => roster.nameOf(tables, agent)))];
  const files = new Map(requests.flatMap(({ patterns }) => patterns.map((pattern) => [pattern.path, pattern])));
  const who = `${someOf(names, NAMED_AGENTS)} ${names.length > 1 ? "are" : "is"}`;
  return `Postbook: ${who} queued behind you for ${namedFiles([...files.values()])}. Release your files as soon as you are done.`;
}

/**
 * What has been committed to the files whose grants a hook says. A grant with nothing more to it is then read, unless
 * it has started this turn: if that fails, it is to be owed another wake.
 */
export async function followGrants(events: LoggedEvent[], isWoken: boolean, context: TaskContext): Promise<string[]> {
  const texts: string[] = [];
  for (const seq of ofType(events, "wake.mentioned")[0]?.data.said_seqs ?? []) {
    const granted = await context.query((live) => grantedBy(seq, live));
    const commits = granted && (await within(GIT_MILLISECONDS, commitsMeanwhile(granted, context)));
    if (commits?.length) texts.push(meanwhileText(commits, { withSubjects: false }));
    else if (commits && !isWoken) await context.apply(markRead, [seq]);
  }
  return texts;
}
