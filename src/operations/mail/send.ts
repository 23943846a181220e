import { MESSAGE_TYPES } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { LIMITS } from "../../limits.js";
import { isWork } from "../../projections/threads.js";
import { ADDRESSES, FLAG, PRIORITY, PROSE, TEXT } from "../input/fields.js";
import { command } from "../operation.js";
import { addressCancellation } from "../work/cancel.js";
import { PIECE_AS_SEEN, requirePieceAsSeen } from "../work/piece-as-seen.js";
import { needsPlace, resolveAddresses } from "./addresses.js";
import { requireMessage } from "./message.js";
import { post, requireText } from "./post.js";
import { SENDING } from "./sending.js";

export const send = command({
  ...SENDING,
  name: "send",
  description: "Send a note. To withdraw work: type cancel with reply_to.",
  openTo: ["session", "actor", "account"],
  tool: { group: "mail", order: 4, effect: "sends", unlisted: ["global", "if_status", "if_with"] },
  fields: {
    to: {
      ...ADDRESSES,
      description: "Names, director, a harness (codex), name@relay, team:NAME, repo:NAME, repo:., work:ITEM",
    },
    body: PROSE,
    subject: { ...TEXT, maxLength: LIMITS.subjectCharacters },
    type: { type: "string", enum: MESSAGE_TYPES },
    priority: { ...PRIORITY, description: "Leave at 0; above 0 is urgent" },
    quiet: { ...FLAG, description: "Mere news: wakes nobody" },
    reply_to: TEXT,
    global: FLAG,
    ...PIECE_AS_SEEN,
  },
  required: ["to", "body"],
  usesPlace: ({ to, type }) => (type === "handoff" ? "current" : needsPlace(to) ? "any" : undefined),

  decide({ to, body, subject, type = "note", priority, quiet, reply_to, global, ...seen }, context): Draft[] {
    const content = { ...(subject?.trim() && { subject: subject.trim() }), body: requireText("body", body) };
    const parent = reply_to?.trim() ? requireMessage(reply_to, context) : undefined;
    requirePieceAsSeen(parent, seen, context);
    const outcome = parent && type === "result" ? "done" : undefined;
    const addressed =
      type === "cancel" && parent && isWork(parent.data)
        ? addressCancellation(to, parent, context)
        : { to: resolveAddresses(to, context, { isGlobal: global }) };
    return post({ ...addressed, type, content, priority, quiet, parent, outcome }, context);
  },
});
