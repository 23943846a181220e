import { PostbookError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import * as held from "../../projections/held.js";
import * as inbox from "../../projections/inbox.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as threads from "../../projections/threads.js";
import { type AwaitedKey, awaitedKeys } from "../board/awaited-keys.js";
import { KEYS } from "../board/board-watch.js";
import { placeForScope } from "../board/scope.js";
import { briefly, unless } from "../brief.js";
import type { QueryContext } from "../context.js";
import { debtorsOfWork, refuseDeadlock } from "../deadlock.js";
import { outcomeOfPlace, type PlaceOutcome } from "../files/awaited-grant.js";
import { withCommitsMeanwhile } from "../files/meanwhile.js";
import { jsonLength } from "../fit.js";
import { TEXT } from "../input/fields.js";
import { action } from "../operation.js";
import { LIST_COUNTS, pageOfLists, parseCursor } from "../paging.js";
import { isOrphaned } from "../sessions/death.js";
import type { Obstacle } from "../wake/obstacle-words.js";
import { obstacleAmong } from "../wake/obstacles.js";
import { isDeclinedByAll } from "../work/eligible.js";
import { briefMessage } from "./brief-message.js";
import { wholeOrPreview } from "./inbox.js";
import { findMessages, type Message, messageAt, requireMessage } from "./message.js";
import { headerOf, type MessageHeader, type MessageView, viewOf } from "./message-view.js";
import { progressOf, type ReceiptStatus } from "./receipt-view.js";

/** Under every harness's limit for one tool call. */
const DEFAULT_SECONDS = 50;
const HEADERS = 10;

export interface Waited {
  timed_out: boolean;
  /** Unread mail, or the answers to the request. Only a brief wait gives their bodies, and marks them read. */
  messages: (MessageHeader & Partial<MessageView>)[];
  /** While it is open, `obstacle` says what keeps a recipient from getting on with it. */
  request?: { id: string; status: ReceiptStatus | PlaceOutcome["status"]; obstacle?: Obstacle };
  keys?: AwaitedKey[];
  messages_omitted?: number;
  keys_omitted?: number;
  /** The same call with this as `cursor` gives the answers and keys that did not fit. */
  next_cursor?: string;
  unread: number;
}

export const wait = action({
  name: "wait",
  description:
    "Block until mail comes, a request is closed, queued files are yours, or board keys exist. If mail has no body, call inbox.",
  access: "named",
  openTo: ["session", "actor", "account", "reader"],
  tool: { group: "mail", order: 11, effect: "reads", unlisted: ["scope"] },
  fields: {
    timeout_s: { type: "number", minimum: 0, maximum: LIMITS.waitSeconds, description: `Default ${DEFAULT_SECONDS}` },
    request: { ...TEXT, description: "Id of work, or of your place in the queue" },
    keys: { ...KEYS, description: "Also ends if KEY.error appears" },
    scope: TEXT,
    cursor: TEXT,
  },
  worksWhileLocked: true,
  usesPlace: (input) => (input.keys?.length ? placeForScope(input) : undefined),

  async run({ timeout_s = DEFAULT_SECONDS, request, keys = [], scope, cursor }, context): Promise<Waited> {
    const id = request?.trim();
    const startedAt = await context.query(({ now }) => now);
    return context.waitUntil({
      seconds: timeout_s,
      look(live): Waited {
        const waited = look(id, keys, scope, live);
        if (!context.isBrief || hasTurnEnded(startedAt, live)) return pageOf(waited, cursor, live);
        const messages = waited.messages.map(({ seq }) => wholeOrPreview(viewOf(messageAt(seq, live), live), live));
        const { next_cursor, ...page } = pageOf({ ...waited, messages }, cursor, live);
        // Mail that is returned is no longer unread, so the next plain wait starts after it with no cursor.
        return { ...page, ...(next_cursor && (id || keys.length > 0) && { next_cursor }) };
      },
      awaits: (live) => (id ? awaitedWork(id, live) : undefined),
    });
  },

  complete: withCommitsMeanwhile,
  delivers: ({ messages }) =>
    messages.filter(({ body, truncated }) => body !== undefined && !truncated).map(({ seq }) => seq),

  brief: ({ timed_out, messages, request, keys }, _input, context) =>
    briefly({
      timed_out,
      request: request && briefly({ status: request.status, obstacle: unless(request.obstacle, "working") }),
      keys,
      messages: messages.map((message) => briefMessage(message, context)),
    }),
});

/** A harness may give up on a call and not say so. Its model would then never see the mail. */
function hasTurnEnded(startedAt: number, { presence, actor }: QueryContext): boolean {
  const { state, since = 0 } = presence.activityOf(actor.session ?? "");
  return since > startedAt && (state === "idle" || state === "interrupted" || state === "failed");
}

function pageOf(waited: Waited, cursor: string | undefined, { resultCharacters }: QueryContext): Waited {
  const { messages, keys, ...rest } = waited;
  const [from] = parseCursor(cursor, LIST_COUNTS) ?? [];
  const { page, counts } = pageOfLists({ messages, keys }, resultCharacters - jsonLength(rest), from);
  return { ...waited, ...page, ...(counts && { next_cursor: counts }) };
}

function awaitedWork(request: string, context: QueryContext): number | undefined {
  // Its place in the queue has said already whom it waits for.
  if (placeAwaited(request, context)) return undefined;
  const { seq } = requireMessage(request, context);
  refuseDeadlock(debtorsOfWork(seq, context), context);
  return seq;
}

function look(request: string | undefined, wanted: string[], scope: string | undefined, context: QueryContext): Waited {
  const unread = inbox.unreadCount(context.tables, context.actor.id);
  const outcome = request
    ? (placeAwaited(request, context) ?? outcomeOf(requireMessage(request, context), context))
    : undefined;
  if (wanted.length === 0) return { ...(outcome ?? anyMail(context)), unread };

  const keys = awaitedKeys(wanted, scope, context);
  const has = (status: AwaitedKey["status"]): boolean => keys.some((key) => key.status === status);
  const timed_out = !has("failed") && (has("missing") || Boolean(outcome?.timed_out));
  return { messages: [], ...outcome, timed_out, keys, unread };
}

function placeAwaited(request: string, context: QueryContext): Omit<Waited, "unread"> | undefined {
  const outcome = findMessages(request, context).length === 0 && outcomeOfPlace(request, context);
  if (!outcome) return undefined;
  const { notice, id, status } = outcome;
  return {
    timed_out: status === "queued",
    messages: notice ? [headerOf(notice, context)] : [],
    request: { id, status },
  };
}

function anyMail(context: QueryContext): Omit<Waited, "unread"> {
  const messages = inbox
    .list(context.tables, context.actor.id, "unread", HEADERS)
    .map(({ message_seq }) => headerOf(messageAt(message_seq, context), context));
  return { timed_out: messages.length === 0, messages };
}

function outcomeOf(message: Message, context: QueryContext): Omit<Waited, "unread"> {
  if (!threads.isWork(message.data)) {
    throw new PostbookError(
      "invalid_input",
      `Message ${threads.shortId(message.id)} is a ${message.data.type}, which has no outcome to wait for.`,
      "Give the id of a request, a handoff or your place in the queue, or wait for any mail.",
    );
  }
  const work = threads.workOf(context.tables, message.seq);
  const piece = held.bySeq(context.tables, message.seq);
  // Nothing would come of waiting on, until its sender has decided.
  if (piece?.state === "told" && work[0]?.sender === context.actor.id) {
    const messages = [headerOf(messageAt(piece.since_seq, context), context)];
    return { timed_out: false, messages, request: { id: message.id, status: "blocked" } };
  }
  if (isDeclinedByAll(message.seq, context))
    throw new PostbookError(
      "recipient_offline",
      `Everyone that your ${message.data.type} was offered to has declined it.`,
      "Their reasons are in your inbox. Cancel it and ask someone else, or leave it for the director to reassign.",
    );
  const open = work.filter(threads.isOpen);
  if (open.length > 0 && !piece?.is_offer && open.every((item) => isOrphaned(item, context))) {
    const names = open.map(({ recipient }) => roster.nameOf(context.tables, recipient)).join(", ");
    throw new PostbookError(
      "recipient_offline",
      `The session of ${names} has ended, and your ${message.data.type} is still open.`,
      "It stays open for a restart or a reassignment, and mail brings the answer. Do other work, or cancel it and ask someone else.",
    );
  }
  const answers = work.flatMap(({ answer_id }) => (answer_id ? [requireMessage(answer_id, context)] : []));
  const obstacle = open
    .map(({ recipient }) => obstacleAmong(sessions.openOf(context.tables, recipient), true, context))
    .find((found) => found !== undefined && found !== "no_waker");
  return {
    timed_out: work.some(threads.isUnsettled),
    messages: answers.map((answer) => headerOf(answer, context)),
    request: { id: message.id, status: progressOf(message, context).status, ...(obstacle && { obstacle }) },
  };
}
