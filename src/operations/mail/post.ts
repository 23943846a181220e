import { PostbookError } from "../../errors.js";
import type { MessageSent, SenderKind } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import { NOWHERE } from "../../machine/nowhere.js";
import * as roster from "../../projections/roster.js";
import * as teams from "../../projections/teams.js";
import { isSealed } from "../../sealed/address.js";
import { refuseRetired } from "../agents/names.js";
import type { DecisionContext } from "../context.js";
import { bodyTooLarge } from "../input/size.js";
import { sealingOf } from "../sealed/sealing.js";
import { effectsOf } from "./answering.js";
import { bodyOf } from "./body.js";
import type { Letter } from "./letter.js";
import { type Message, membersOf, threadSeqOf } from "./message.js";

export function requireText(field: string, text: string): string {
  if (/\S/.test(text)) return text;
  throw new PostbookError("invalid_input", `${field} is empty, so nothing was sent.`, `Write something in ${field}.`);
}

/** The one way that mail enters the log. `send`, `reply`, `request` and `handoff` only fill in the letter. */
export function post(letter: Letter, context: DecisionContext): Draft[] {
  const { to, type, content, priority = 0, quiet, parent, outcome, reservations } = letter;
  if (quiet) requireMereNews(letter);
  // The input has been measured, but a request is shown with labels, and a task is sent with its role.
  if (Buffer.byteLength(bodyOf(content)) > LIMITS.bodyBytes) throw bodyTooLarge();
  const { tables, actor, place } = context;
  for (const recipient of to.named ?? (to.audiences ? [] : to.recipients)) refuseRetired(recipient, tables);
  const id = context.newId();
  const effects =
    parent &&
    effectsOf(
      {
        id,
        parent,
        recipients: to.recipients,
        outcome,
        cancels: type === "cancel" ? (letter.cancels ?? to.recipients) : undefined,
      },
      context,
    );
  const workItem =
    roster.fieldOf(tables, actor.id, "work_item") ??
    teams.teamOf(tables, actor.id)?.work_item ??
    parent?.data.work_item;
  const sealing = letter.sealing ?? sealingOf(id, letter, context);
  const data: MessageSent = {
    type,
    sender_kind: actor.kind as SenderKind,
    ...to,
    priority,
    ...(quiet && { quiet }),
    ...(letter.isHeld && { is_held: true }),
    ...(parent && threading(parent, [actor.id, ...to.recipients], context)),
    ...(effects?.answersSeq && { answers_seq: effects.answersSeq }),
    ...(outcome && { outcome }),
    ...(reservations && { reservations }),
    ...(workItem && { work_item: workItem }),
    ...(type === "handoff" &&
      place &&
      place !== NOWHERE && { checkout: { worktree: place.worktree, branch: place.branch, head: place.head } }),
    ...(sealing && { sealed: sealing.sealed }),
  };
  return [
    { type: "message.sent", id, data, content: sealing ? { ...content, wire: sealing.wire } : content },
    ...(effects?.drafts ?? []),
  ];
}

/** Whoever waits for work or for its answer has to be woken. */
function requireMereNews({ type, priority = 0, to }: Letter): void {
  const cause =
    type !== "note"
      ? `A ${type === "result" ? "result or an answer" : type} has to wake its recipient`
      : priority > 0
        ? "Urgent mail has to wake its recipient"
        : to.recipients.some(isSealed) && "Sealed mail is delivered by another Postbook";
  if (!cause) return;
  const hint = `Leave out quiet${type === "result" ? ", or reply with the outcome progress, which closes nothing" : ""}.`;
  throw new PostbookError("invalid_input", `${cause}, so it cannot be quiet. Nothing was sent.`, hint);
}

function threading(parent: Message, parties: string[], context: DecisionContext): Partial<MessageSent> {
  const threadSeq = threadSeqOf(parent);
  const members = new Set(membersOf(threadSeq, context));
  const observers = [...members].filter((agent) => !parties.includes(agent));
  const joiners = [...new Set(parties)].filter((agent) => !members.has(agent));
  return {
    thread_seq: threadSeq,
    reply_to_seq: parent.seq,
    ...(observers.length > 0 && { observers }),
    ...(joiners.length > 0 && { joiners }),
  };
}
