import { PostbookError } from "../../errors.js";
import type { WorkStatus } from "../../events/catalog.js";
import { type Draft, type LoggedEvent, ofType } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import { someOf } from "../../phrases.js";
import * as inbox from "../../projections/inbox.js";
import * as threads from "../../projections/threads.js";
import { briefly } from "../brief.js";
import { passChanges } from "../changes/pass-on.js";
import type { Context, DecisionContext } from "../context.js";
import { takeOverReservations } from "../files/handover.js";
import { FLAG, TEXTS } from "../input/fields.js";
import { command } from "../operation.js";
import { isAddressed, isOnOffer } from "../work/eligible.js";
import { PIECE_AS_SEEN, requirePieceAsSeen } from "../work/piece-as-seen.js";
import { waive } from "../work/release-work.js";
import { briefMessage } from "./brief-message.js";
import { type Message, messageAt, recipientsOf, requireMessage, tidyId } from "./message.js";
import { headerOf, type MessageHeader } from "./message-view.js";
import { acknowledge, advance, tellUnanswered } from "./receipts.js";

export interface WorkMoved {
  id: string;
  status: WorkStatus;
  /** The paths that came with a handoff, and those that its sender could no longer give. */
  reservations?: string[];
  reservations_not_moved?: string[];
}

export interface Acknowledgement {
  /** The ids that this call acknowledged; those acknowledged earlier are not among them. */
  acked: string[];
  /** Why some of the given ids are not among them. */
  hint?: string;
  /** The requests and handoffs that moved on. */
  work: WorkMoved[];
  /** What `all` acknowledged though it had never been read, so that it does not vanish unseen. */
  unseen?: MessageHeader[];
  unread: number;
}

export const ack = command({
  name: "ack",
  description: "Accept a handoff, or close a request unanswered. Other mail needs no ack.",
  access: "named",
  openTo: ["session", "actor", "account"],
  tool: { group: "mail", order: 10, effect: "sets", unlisted: ["all", "upto", "if_status", "if_with"] },
  fields: {
    ids: TEXTS,
    all: { ...FLAG, description: "All but open work" },
    upto: { type: "integer", minimum: 0, description: "With all, only what had come by this position" },
    ...PIECE_AS_SEEN,
  },

  decide({ ids = [], all = false, upto, ...seen }, context, earlier = []): Draft[] {
    if (all === ids.length > 0)
      throw new PostbookError("invalid_input", "Give either ids or all.", "`inbox` shows the ids.");
    if (all) return acknowledge(allButOpenWork(upto === undefined ? earlier[0]?.seq : upto + 1, context), context);
    const named = [...new Map(ids.map((id) => requireMessage(id, context)).map((each) => [each.seq, each])).values()];
    for (const message of named) requirePieceAsSeen(message, seen, context);
    const messages = named.filter(({ seq }) => !waive(seq, context)).map((each) => received(each, context));
    return [
      ...named.flatMap(({ seq }) => waive(seq, context) ?? []),
      ...acknowledge(messages, context),
      ...messages.flatMap((message) => takeOn(message, context)),
      ...tellUnanswered(
        messages.flatMap((message) => pendingRequest(message, context)),
        context,
      ),
    ];
  },

  parts: {
    isFull: (events, { all }) =>
      !!all && ofType(events, "message.acknowledged")[0]?.data.message_seqs.length === LIMITS.messagesInCommit,
    join(results: Acknowledgement[]): Acknowledgement {
      const unseen = results.flatMap((result) => result.unseen ?? []);
      return {
        acked: results.flatMap(({ acked }) => acked),
        work: results.flatMap(({ work }) => work),
        ...(unseen.length > 0 && { unseen }),
        unread: results.at(-1)?.unread ?? 0,
      };
    },
  },

  result(events, { all, ids = [] }, context): Acknowledgement {
    const { tables, actor } = context;
    const acknowledged = ofType(events, "message.acknowledged")[0]?.data;
    const unseen = all ? acknowledged?.unseen_seqs : undefined;
    const acked = acknowledged?.message_seqs.map((seq) => messageAt(seq, context).id) ?? [];
    const waived = ofType(events, "work.waived").map(({ data }) => messageAt(data.message_seq, context));
    const done = [...acked, ...waived.map(({ id }) => id)];
    const earlier = ids.filter((given) => !done.some((id) => id.endsWith(tidyId(given) ?? given)));
    return {
      acked,
      ...(earlier.length > 0 && { hint: `Already acknowledged, by an ack or by your reply: ${someOf(earlier)}.` }),
      work: [
        ...ofType(events, "work.advanced").map((advanced) => workMoved(advanced, events, context)),
        ...waived.map(({ id, seq }) => ({ id, status: (threads.workOf(tables, seq)[0] as threads.Work).status })),
      ],
      ...(unseen && { unseen: unseen.map((seq) => headerOf(messageAt(seq, context), context)) }),
      unread: inbox.unreadCount(tables, actor.id),
    };
  },

  brief: ({ acked, hint, work, unseen }, _input, context) =>
    briefly({
      acked: acked.map(threads.shortId),
      hint,
      work: work.map((moved) => ({ ...moved, id: threads.shortId(moved.id) })),
      unseen: unseen?.map((header) => briefMessage(header, context)),
    }),
});

function takeOn({ seq, data }: Message, context: DecisionContext): Draft[] {
  const work = threads.workFor(context.tables, seq, context.actor.id);
  if (work?.status !== "pending") return [];
  if (work.type === "request") return [advance(work, "acknowledged")];
  const passed = context.actor.kind === "agent" ? passChanges(work.sender, context.actor.id, context, seq) : [];
  return [advance(work, "accepted"), ...takeOverReservations(work.sender, data.reservations, context), ...passed];
}

function pendingRequest({ seq }: Message, { tables, actor }: Context): threads.Work[] {
  const work = threads.workFor(tables, seq, actor.id);
  return work?.type === "request" && work.status === "pending" ? [work] : [];
}

function workMoved({ data }: LoggedEvent<"work.advanced">, events: LoggedEvent[], context: Context): WorkMoved {
  const { id, data: message } = messageAt(data.message_seq, context);
  const moved = ofType(events, "reservation.moved").map((event) => event.data.id);
  const paths = (hasMoved: boolean): string[] =>
    (message.reservations ?? []).filter(({ id }) => moved.includes(id) === hasMoved).map(({ path }) => path);
  return {
    id,
    status: data.status,
    ...(paths(true).length > 0 && { reservations: paths(true) }),
    ...(paths(false).length > 0 && { reservations_not_moved: paths(false) }),
  };
}

/** Mail that has come since the first part is left alone. */
function allButOpenWork(before: number | undefined, context: Context): Message[] {
  return inbox
    .listWithoutPending(context.tables, context.actor.id, "unacked", LIMITS.messagesInCommit, { before })
    .map(({ message_seq }) => messageAt(message_seq, context));
}

function received(message: Message, context: Context): Message {
  if (recipientsOf(message, context).includes(context.actor.id)) return message;
  if (isOnOffer(message.seq, context) && isAddressed(message.seq, context.actor.id, context))
    throw new PostbookError(
      "forbidden",
      `Message ${threads.shortId(message.id)} is on offer, so nothing was acknowledged.`,
      "Call take with its id.",
    );
  throw new PostbookError(
    "forbidden",
    `Message ${threads.shortId(message.id)} was not sent to you, so nothing was acknowledged.`,
    "Only a recipient acknowledges. To close a request of your own, acknowledge its answer or cancel it.",
  );
}
