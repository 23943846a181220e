import { LIMITS } from "../../limits.js";
import { someOf } from "../../phrases.js";
import * as sessions from "../../projections/sessions.js";
import type { QueryContext } from "../context.js";
import type { Debt } from "../owed/dependencies.js";
import { hasLasted, restOf } from "../owed/rest.js";
import { lastWordsOf } from "../owed/stall.js";
import { owedTo } from "../wake/attempt.js";
import { canBeWoken } from "../wake/session-view.js";
import { type Around, aboutDebts, describeDebts, reassignment } from "./about-debts.js";
import type { Finding } from "./need.js";

/** Work that has taken so long that a person should look, though nothing is known to be wrong. */
export function staleWork(agent: string, around: Around, context: QueryContext): Finding | undefined {
  const { tables, presence } = context;
  const rest = restOf(agent, context);
  const waits = rest ? around.dependencies.waitsOf(agent) : [];
  // Whoever it waits for is moving, or is a need.
  if (waits.some(({ on }) => on !== null)) return undefined;

  const held = sessions.openOf(tables, agent);
  const states = held.map(({ id }) => presence.activityOf(id)).filter(({ state }) => state);
  // Work may have waited rightly for hours, so its time counts from the agent's last turn or wake.
  const stirredAt = Math.max(rest ? owedWakeTime(agent, context) : 0, ...states.map(({ since = 0 }) => since));
  const heardAt = states.length > 0 ? stirredAt : (presence.lastSeen(agent) ?? 0);
  const isBusy = states.some(({ state }) => state === "busy");
  const isLate = ({ work, since }: Debt): boolean =>
    work?.status === "pending" &&
    waits.length === 0 &&
    hasLasted(LIMITS.staleAfterSeconds, Math.max(since, stirredAt), context);
  const isSilent = ({ since }: Debt): boolean =>
    !isBusy && hasLasted(LIMITS.silentWorkSeconds, Math.max(since, heardAt), context);
  const debts = around.dependencies.debtsOf(agent).filter((debt) => isLate(debt) || isSilent(debt));
  if (!debts[0]) return undefined;

  const need = aboutDebts(agent, debts, debts[0].since, context);
  const what = describeDebts(debts, context);
  const silence =
    waits.length > 0
      ? `waited an hour for ${someOf(waits.map((wait) => wait.what))}`
      : "not been heard from for an hour";
  const nudge = held.some((session) => canBeWoken(session, context)) ? "wake now" : "go";
  return {
    kind: "stale",
    ...need,
    text: isLate(debts[0]) ? `has not answered ${what}` : `has ${silence}, with ${what} open`,
    subject: (rest && lastWordsOf(rest, context)?.text) || need.subject,
    command: held.length > 0 ? `postbook ${nudge} ${need.agent}` : reassignment(agent, debts[0], around, context),
  };
}

function owedWakeTime(agent: string, context: QueryContext): number {
  const mail = context.log.at(owedTo(agent, context)?.upto_seq ?? 0);
  return mail ? Date.parse(mail.time) : 0;
}
