import type { Draft } from "../../events/event.js";
import * as unsaid from "../../projections/unsaid.js";
import type { Context } from "../context.js";
import { messageAt } from "../mail/message.js";

/** What one hook has room for. The rest wait for the next. */
const SAID_CHARACTERS = 1400;
const SAID_NOTICES = 4;

function linesOf(seq: number, { log }: Context): string[] {
  return log.content(seq)?.body?.split("\n") ?? [];
}

export function saidText(seq: number, context: Context): string {
  const [line] = linesOf(seq, context);
  return line ? `Postbook: ${line}` : "";
}

/** The notices about files that a hook is to say now. One that needs no more than that is then read, and not told twice. */
export function toSay(context: Context): { seqs: number[]; read: Draft[] } {
  let room = SAID_CHARACTERS;
  const seqs = unsaid.of(context.tables, context.actor.id, SAID_NOTICES).filter((seq, index) => {
    room -= saidText(seq, context).length;
    return index === 0 || room >= 0;
  });
  const message_seqs = seqs.filter((seq) => messageAt(seq, context).data.quiet && linesOf(seq, context).length <= 1);
  return { seqs, read: message_seqs.length > 0 ? [{ type: "message.read", data: { message_seqs } }] : [] };
}
