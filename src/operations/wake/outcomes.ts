import { DIRECTOR } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import * as wakes from "../../projections/wakes.js";
import { isSealed } from "../../sealed/address.js";
import type { Activity } from "../../store/activity.js";
import type { Context } from "../context.js";
import { notice } from "../mail/notice.js";
import { internal } from "../operation.js";

/** Longer than the pauses of a harness that retries by itself and reports each failure. */
const FIRST_PAUSE_SECONDS = 10;
const LONGEST_PAUSE_SECONDS = 10 * 60;
/** An error that usually passes is worth a notice once it has cost this many attempts. */
const ALARMING_ATTEMPT = 3;

export function awaitsConfirmation({ tables, actor }: Pick<Context, "tables" | "actor">): boolean {
  if (actor.session === null) return false;
  const { state, session } = wakes.cursorOf(tables, actor.id);
  return (state === "delivered" || state === "stored") && session === actor.session;
}

/**
 * A sign of a turn shows that the session's wake has arrived: a hook that `reportsState`, or any call in a turn.
 * In an idle session, a call may be a background command's.
 */
export const confirm = internal("confirm", ({ reportsState }: { reportsState: boolean }, context): Draft[] => {
  const { state, since } = context.presence.activityOf(context.actor.session ?? "");
  const mayBeInTurn = since === undefined || state === "busy" || state === "asking";
  if (!awaitsConfirmation(context) || !(reportsState || mayBeInTurn)) return [];
  const agent = context.actor.id;
  return [{ type: "wake.confirmed", data: { agent, upto_seq: wakes.cursorOf(context.tables, agent).upto_seq } }];
});

/** A turn that ends well was the model's chance. Mostly it has read the mail, and then there is nothing to note. */
export function noteChance({ tables, actor }: Context): Draft[] {
  const { session, seen_seq, woken_seq } = wakes.cursorOf(tables, actor.id);
  const isLeftUnread = session === actor.session && inbox.dueBetween(tables, actor.id, seen_seq, woken_seq).length > 0;
  return isLeftUnread
    ? [{ type: "wake.confirmed", data: { agent: actor.id, upto_seq: woken_seq, is_seen: true } }]
    : [];
}

/** Makes the mail of a wake owed again, if its model has not had the chance to read it. */
export function takeBack(cause: string, { tables, actor }: Context): Draft[] {
  const { session, state, seen_seq, woken_seq, upto_seq } = wakes.cursorOf(tables, actor.id);
  const isUnderWay = state === "leased" || state === "delivered" || state === "stored";
  if (
    session !== actor.session ||
    (!isUnderWay && inbox.dueBetween(tables, actor.id, seen_seq, woken_seq).length === 0)
  )
    return [];
  return [{ type: "wake.failed", data: { agent: actor.id, upto_seq, cause, is_final: false, is_turn_lost: true } }];
}

/** A turn that ended in an error was no such chance. */
export const loseTurn = internal("lose_turn", (_input: undefined, context): Draft[] => {
  const { tables, actor, presence } = context;
  const activity = presence.activityOf(actor.session ?? "");
  const lost = activity.state === "failed" ? takeBack("its turn ended in an error", context) : [];
  const { seen_seq, upto_seq, attempt } = wakes.cursorOf(tables, actor.id);
  const { is_passing } = activity.error ?? {};
  if (lost.length === 0 || (is_passing && attempt !== ALARMING_ATTEMPT)) return lost;
  const name = roster.nameOf(tables, actor.id);
  const next = is_passing ? "Postbook goes on trying." : `Mend that, and then run \`postbook wake now ${name}\`.`;
  const body = `It was woken, and its turn ended in an error, which \`postbook\` shows. Its mail is safe. ${next}`;
  return [
    ...lost,
    ...report("failed", `${name} is failing`, body, inbox.dueBetween(tables, actor.id, seen_seq, upto_seq), context),
  ];
});

/** When a session whose turn has failed may be woken again. Undefined if that takes a person. */
export function retryTime({ error, since = 0 }: Activity, cursor: wakes.Cursor, now: number): number | undefined {
  if (!error?.is_passing) return undefined;
  // A failure in the future is from a clock that has been set back.
  if (since > now) return now;
  const lostTurns = cursor.state === "lost" ? cursor.attempt : 1;
  return since + Math.min(FIRST_PAUSE_SECONDS * 2 ** (lostTurns - 1), LONGEST_PAUSE_SECONDS) * 1000;
}

/** After the last retry it is reported, and the mail waits for the agent's next hook or session. */
export function fail(cause: string, context: Context, isLast = false): Draft[] {
  const { tables, actor } = context;
  const { woken_seq, upto_seq, attempt } = wakes.cursorOf(tables, actor.id);
  const is_final = isLast || attempt > LIMITS.wakeRetries;
  const failed: Draft = { type: "wake.failed", data: { agent: actor.id, upto_seq, cause, is_final } };
  if (!is_final) return [failed];
  const name = roster.nameOf(tables, actor.id);
  const body = `Attempt ${attempt} was the last: ${cause}. Its mail is safe. Prompt it yourself, or run \`postbook doctor\` and then \`postbook wake now ${name}\`.`;
  const unread = inbox.dueBetween(tables, actor.id, woken_seq, upto_seq);
  return [failed, ...report("wake_failed", `${name} could not be woken`, body, unread, context)];
}

/** Tells the director, and whoever would otherwise wait for an answer to this mail. */
function report(
  kind: "failed" | "wake_failed",
  subject: string,
  body: string,
  unread: number[],
  { tables, actor }: Context,
): Draft[] {
  const work = unread.flatMap((seq) => threads.workFor(tables, seq, actor.id) ?? []).filter(threads.isOpen);
  const askers = [...new Set(work.map(({ sender }) => sender))].filter((id) => id !== DIRECTOR && !isSealed(id));
  const advice =
    "It has not read what you asked of it, and the director is told. Your mail is safe. Do other work meanwhile.";
  return [
    notice("wake", [DIRECTOR], subject, body, { need: { kind, agent: actor.id } }),
    ...(askers.length > 0 ? [notice("wake", askers, subject, advice)] : []),
  ];
}
