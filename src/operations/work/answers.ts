import type { SenderKind } from "../../events/catalog.js";
import { LIMITS } from "../../limits.js";
import * as held from "../../projections/held.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import type { Context, QueryContext } from "../context.js";
import { jsonLength, Room } from "../fit.js";
import { bodyOf } from "../mail/body.js";
import { type Message, messageAt, messagesWithId } from "../mail/message.js";
import { failuresBefore } from "./words.js";

/** Of a limited result. Beside its header and its lists, this still leaves a message room for some of its body. */
const ANSWERS_SHARE = 0.25;
const LEAST_CHARACTERS = 300;

/** The answer to a piece of work that another has waited for. */
export interface Answer {
  id: string;
  from: string;
  from_kind: SenderKind;
  reply_to: string;
  /** Where the work went ahead without it. */
  declined?: true;
  body: string;
  /** `read` has the rest. */
  truncated?: true;
}

export function answersFor(
  { seq }: Message,
  context: Context & Partial<Pick<QueryContext, "resultCharacters">>,
): { answers?: Answer[]; answers_omitted?: number; goes_ahead_although?: string } {
  const { tables, log, resultCharacters = Number.POSITIVE_INFINITY } = context;
  const isDue = threads.workOf(tables, seq).some(({ status }) => status !== "waiting" && status !== "cancelled");
  const answered = (isDue ? held.prerequisitesOf(tables, seq) : [])
    .flatMap(({ before_seq }) => threads.workOf(tables, before_seq))
    .filter(({ answer_id }) => answer_id !== null);
  let left = Math.min(resultCharacters * ANSWERS_SHARE, LIMITS.inputCharacters);
  const shown = answered.slice(0, Math.floor(left / LEAST_CHARACTERS));
  const answers = shown.map(({ answer_id, message_seq, status }, index): Answer => {
    const { id, seq: answerSeq, actor, data } = messagesWithId(answer_id as string, context)[0] as Message;
    const header = {
      id,
      from: roster.nameOf(tables, actor),
      from_kind: data.sender_kind,
      reply_to: messageAt(message_seq, context).id,
      ...(status === "declined" && { declined: true as const }),
    };
    const whole = bodyOf(log.content(answerSeq));
    const body = new Room(left / (shown.length - index)).takeStart(whole);
    left -= jsonLength([header, body]);
    return { ...header, body, ...(body.length < whole.length && { truncated: true }) };
  });
  const omitted = answered.length - answers.length;
  const failures = isDue && failuresBefore(seq, context);
  return {
    ...(failures && { goes_ahead_although: failures }),
    ...(answers.length > 0 && { answers }),
    ...(omitted > 0 && { answers_omitted: omitted }),
  };
}

/** An answer that came with the caller's work may be read whole. The rest of its thread may not. */
export function answerGiven(id: string, context: Context): Message | undefined {
  return messagesWithId(id, context).find(
    ({ data }) => data.answers_seq && held.wasGivenSequel(context.tables, data.answers_seq, context.actor.id),
  );
}
