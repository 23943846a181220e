import { SYSTEM } from "../../events/catalog.js";
import * as held from "../../projections/held.js";
import * as threads from "../../projections/threads.js";
import type { Context } from "../context.js";

const FOLLOWED_PIECES = 200;

/**
 * Who has to move before this work can be done: those who owe it, or what it waits for. That is `system` for an
 * offer, and the sender for work that is blocked.
 */
export function heldUpBy(seqs: number[], { tables }: Context): Set<string> {
  const agents = new Set<string>();
  // A set also yields what is added meanwhile.
  const pieces = new Set(seqs);
  for (const seq of pieces) {
    const work = threads.workOf(tables, seq).filter(threads.isUnsettled);
    const waiting = work.find(({ status }) => status === "waiting");
    for (const { recipient } of waiting ? [] : work) agents.add(recipient);
    for (const { before_seq, outcome } of waiting ? held.prerequisitesOf(tables, seq) : []) {
      if (outcome === "failed") agents.add(waiting?.sender ?? SYSTEM);
      else if (outcome === "open" && pieces.size < FOLLOWED_PIECES) pieces.add(before_seq);
    }
  }
  return agents;
}
