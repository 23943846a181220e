import { someOf } from "../../phrases.js";
import * as owed from "../../projections/owed.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import type { LiveContext } from "../context.js";
import { messageAt } from "../mail/message.js";

const NAMED_WORK = 3;

/** The caller's open work whose sender is blocked in a `wait` for it, if this session has not been told yet. */
export function newlyAwaited({ tables, actor, presence }: LiveContext): { awaited_seqs: number[] } | undefined {
  const isNews = (seq: number): boolean => {
    const work = threads.workFor(tables, seq, actor.id);
    return !!work && threads.isOpen(work) && !owed.wasSaid(tables, actor.session ?? "", "awaited", seq);
  };
  const seqs = threads.askersOf(tables, actor.id).flatMap((asker) => presence.awaitedWork(asker).filter(isNews));
  return seqs.length > 0 ? { awaited_seqs: [...new Set(seqs)] } : undefined;
}

export function awaitedText(seqs: number[], context: LiveContext): string {
  const describe = (seq: number): string => {
    const { id, actor, data } = messageAt(seq, context);
    const asker = threads.workFor(context.tables, seq, context.actor.id)?.sender ?? actor;
    return `${roster.nameOf(context.tables, asker)} is blocked, waiting for your answer to ${data.type} ${threads.shortId(id)}`;
  };
  return `${someOf(seqs, NAMED_WORK, describe)}.`;
}
