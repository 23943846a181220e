import { type Deferral, DIRECTOR, type Participation, type WakePath } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as wakes from "../../projections/wakes.js";
import type { Context, DecisionContext } from "../context.js";
import { notice } from "../mail/notice.js";
import { internal } from "../operation.js";

/** How long a waker may take to deliver, and a harness to react. */
const PATIENCE_SECONDS = { leased: 20, delivered: 60 };
const RETRY_SECONDS = 2;
const HOUR_MILLISECONDS = 60 * 60 * 1000;
const PARTICIPATION: Participation[] = ["off", "turn_end", "native", "tmux"];

export function allows({ participation }: sessions.Session, path: WakePath): boolean {
  const needed = path === "turn_end" || path === "tmux" ? path : "native";
  // Only a hook asks at a turn's end, and it may be registering the session in the same decision.
  return PARTICIPATION.indexOf(participation ?? "turn_end") >= PARTICIPATION.indexOf(needed);
}

/** The wake that an agent is owed, worked out afresh from its unread mail. */
export function owedTo(agent: string, { tables }: Context): { upto_seq: number; isForDirector: boolean } | undefined {
  const { woken_seq, is_requested } = wakes.cursorOf(tables, agent);
  const news = inbox.newsSince(tables, agent, woken_seq);
  if (!is_requested && !news?.due) return undefined;
  return { upto_seq: news?.upto_seq ?? woken_seq, isForDirector: !!is_requested || news?.due === inbox.DUE.director };
}

export interface Attempt {
  path: WakePath;
  budget: number;
  /** What the waker itself found in the way. */
  obstacle?: Deferral | undefined;
}

/** Takes the agent's one claim for the caller's session, if a wake is owed and nothing holds it back. */
export function leaseWake({ path, budget, obstacle }: Attempt, context: DecisionContext): Draft[] {
  const { tables, actor, now } = context;
  const session = sessions.byId(tables, actor.session);
  const owed = owedTo(actor.id, context);
  if (!session || !owed) return [];
  const cursor = wakes.cursorOf(tables, actor.id);
  // The size of the age, since a clock that was set back must not hold a claim for ever.
  const seconds = Math.abs(now - Date.parse(cursor.state_at ?? "")) / 1000;
  const isClaimed = sessions.byId(tables, cursor.session)?.ended_at === null;
  if (isClaimed && cursor.state === "stored") return [];
  if (isClaimed && (cursor.state === "leased" || cursor.state === "delivered")) {
    if (seconds < PATIENCE_SECONDS[cursor.state]) return [];
    return fail(
      cursor.state === "leased" ? "the waker stopped before it delivered" : "the session did not react",
      context,
    );
  }
  if (cursor.state === "failed" && path !== "turn_end" && seconds < RETRY_SECONDS * cursor.attempt) return [];

  const attempt = cursor.state === "failed" ? cursor.attempt + 1 : 1;
  const is_free = owed.isForDirector || attempt > 1;
  const isSpent = !is_free && wakes.spentInLastHour(tables, actor.id, now) >= budget;
  const cause = hindrance(session, path, cursor, context) ?? (isSpent ? "budget" : obstacle);
  if (cause) return cause === cursor.deferred ? [] : defer(cause, budget, cursor, context);
  return [{ type: "wake.leased", data: { agent: actor.id, upto_seq: owed.upto_seq, path, attempt, is_free } }];
}

/** The director's own request for a wake passes a pause and an Esc. */
function hindrance(
  session: sessions.Session,
  path: WakePath,
  { is_requested }: wakes.Cursor,
  { tables, presence }: DecisionContext,
): Deferral | undefined {
  if (!allows(session, path)) return "disabled";
  if (is_requested) return undefined;
  if (wakes.isPaused(tables)) return "paused";
  return presence.activityOf(session.id).state === "interrupted" ? "interrupted" : undefined;
}

function defer(cause: Deferral, budget: number, { spent_at }: wakes.Cursor, { tables, actor, now }: Context): Draft[] {
  const deferred: Draft = { type: "wake.deferred", data: { agent: actor.id, cause } };
  if (cause !== "budget" || now - Date.parse(spent_at ?? "") < HOUR_MILLISECONDS) return [deferred];
  const name = roster.nameOf(tables, actor.id);
  const body = `${name} has been woken ${budget} times in an hour, so further wakes wait. If two agents are going in circles, see \`postbook log --agent ${name}\`; if not, raise \`postbook config wake.budget\`.`;
  return [deferred, notice("wake", [DIRECTOR], `${name} has spent its wake budget`, body)];
}

/** After the last retry the director is told, and the mail waits for the agent's next hook. */
export function fail(cause: string, { tables, actor }: Context): Draft[] {
  const { upto_seq, attempt } = wakes.cursorOf(tables, actor.id);
  const is_final = attempt > LIMITS.wakeRetries;
  const failed: Draft = { type: "wake.failed", data: { agent: actor.id, upto_seq, cause, is_final } };
  if (!is_final) return [failed];
  const name = roster.nameOf(tables, actor.id);
  const body = `${attempt} attempts failed: ${cause}. Its mail is safe. Prompt it yourself, or run \`postbook doctor\` and then \`postbook wake now ${name}\`.`;
  return [failed, notice("wake", [DIRECTOR], `${name} could not be woken`, body)];
}

export function awaitsConfirmation({ tables, actor }: Pick<Context, "tables" | "actor">): boolean {
  if (actor.session === null) return false;
  const { state, session } = wakes.cursorOf(tables, actor.id);
  return (state === "delivered" || state === "stored") && session === actor.session;
}

/** Any later hook or call from the session shows that its wake has arrived. */
export const confirm = internal("confirm", (_input: undefined, context): Draft[] => {
  if (!awaitsConfirmation(context)) return [];
  const agent = context.actor.id;
  return [{ type: "wake.confirmed", data: { agent, upto_seq: wakes.cursorOf(context.tables, agent).upto_seq } }];
});
