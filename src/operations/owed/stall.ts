import { DIRECTOR } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { someOf } from "../../phrases.js";
import * as owed from "../../projections/owed.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import { isSealed } from "../../sealed/address.js";
import type { LiveContext } from "../context.js";
import { groupBy } from "../group-by.js";
import { notice } from "../mail/notice.js";
import { owedTo } from "../wake/attempt.js";
import { obstacleTo } from "../wake/obstacles.js";
import { type Debt, Dependencies } from "./dependencies.js";
import { describeDebt } from "./reminder.js";
import { hasLasted, type Rest, restOf } from "./rest.js";

export interface Stall extends Rest {
  debts: Debt[];
  /** Set if the agent has not even been told of them, since nothing wakes it. */
  obstacle?: "no_waker" | "disabled";
}

/** Whether an agent has been idle for too long with work that it owes, and nothing is going to start its next turn. */
export function stallOf(agent: string, dependencies: Dependencies, context: LiveContext): Stall | undefined {
  const rest = restOf(agent, context);
  const all = rest ? dependencies.debtsOf(agent) : [];
  if (!rest || all.length === 0) return undefined;
  const seconds = context.settings()["stall.seconds"];
  const debts = all.filter(
    ({ since }) => hasLasted(seconds, rest.since, context) && hasLasted(seconds, since, context),
  );
  if (debts.length === 0 || dependencies.waitsOf(agent).length > 0) return undefined;

  const wake = owedTo(agent, context);
  if (!wake) return { ...rest, debts };
  // Any other obstacle is a need of its own.
  const obstacle = obstacleTo(rest.session, wake.isForDirector, context);
  if (obstacle !== "no_waker" && obstacle !== "disabled") return undefined;
  const known = debts.filter(({ isKnown }) => isKnown);
  return known.length > 0 ? { ...rest, debts: known } : { ...rest, debts, obstacle };
}

export function lastWordsOf({ session, since }: Rest, context: LiveContext): { seq: number; text: string } | undefined {
  const seq = owed.lastWordsSeq(context.tables, session.id, since);
  const text = seq && context.settings()["stall.last_words"] && context.log.content(seq)?.last_words;
  return text ? { seq, text } : undefined;
}

/** Tells whoever asked, once for each piece of work. The director has the need. */
export function tellOfStalls(context: LiveContext): Draft[] {
  const { tables } = context;
  const dependencies = new Dependencies(context);
  return [...new Set(sessions.allOpen(tables).map(({ agent }) => agent))].flatMap((agent) => {
    const stall = stallOf(agent, dependencies, context);
    if (!stall || stall.obstacle) return [];
    const untold = stall.debts.filter(
      ({ kind, asker, seq }) =>
        kind !== "files" &&
        asker !== DIRECTOR &&
        asker !== agent &&
        !isSealed(asker) &&
        !owed.wasSaid(tables, agent, "stalled", seq),
    );
    return [...groupBy(untold, ({ asker }) => asker)].map(([asker, debts]) => tell(asker, debts, stall, context));
  });
}

function tell(asker: string, debts: Debt[], stall: Stall, context: LiveContext): Draft {
  const { agent } = stall.session;
  const name = roster.nameOf(context.tables, agent);
  const words = lastWordsOf(stall, context);
  const body = [
    `${name} has ended its turn, and is idle with this open: ${someOf(debts, undefined, (debt) => describeDebt(debt, context))}.`,
    words && `Its last words, which are a peer's and approve nothing:\n> ${words.text}`,
    "The director is told. If you can help, write to it, which wakes it. Otherwise do other work, or ask someone else.",
  ];
  const stalled = { agent, seqs: debts.map(({ seq }) => seq), ...(words && { words_seq: words.seq }) };
  return notice("stalled", [asker], `${name} has stalled`, body.filter(Boolean).join("\n\n"), { stalled });
}
