import { MESSAGE_TYPES, OUTCOMES } from "../vocabulary.js";
import {
  ADDRESS,
  AGENT,
  about,
  fields,
  ID,
  INTEGER,
  idOf,
  listOf,
  MESSAGE,
  named,
  oneOf,
  orNull,
  PARTY,
  positionOf,
  setOf,
  suchAs,
  TEXT,
  TRUE,
} from "./shape.js";

const NOTICES = [
  "granted",
  "lapsed",
  "revoked",
  "board",
  "slot",
  "shared",
  "wake",
  "crash",
  "reassigned",
  "retired",
  "task",
  "undelivered",
  "stalled",
  "unanswered",
  "files",
  "blocked",
  "offer",
  "passed",
  "check",
] as const;

const CHECKOUT = named("Checkout", fields({ worktree: TEXT, branch: orNull(TEXT), head: orNull(TEXT) }));

const SEALING = named(
  "Sealing",
  fields(
    {
      address: about("The address of our own that the message leaves from, or came to", ADDRESS),
      links: about("Digests of its id and thread on the wire, by which an answer finds it", listOf(TEXT)),
    },
    { received_seq: positionOf("event") },
  ),
);

export const MAIL_EVENTS = {
  "message.sent": fields(
    {
      type: oneOf(MESSAGE_TYPES),
      sender_kind: oneOf(["agent", "director", "external", "system"]),
      recipients: about("Agents' ids, and sealed addresses", setOf(idOf("recipient"))),
      priority: INTEGER,
    },
    {
      audiences: about("`repo:` or `team:` followed by an id, `work:` by a work item, or `all`", listOf(TEXT)),
      named: about("In a broadcast or held work, those who were also addressed by name", listOf(PARTY)),
      thread_seq: MESSAGE,
      reply_to_seq: MESSAGE,
      answers_seq: about("The request or handoff that this message closes", MESSAGE),
      observers: about("Members of the thread who neither send nor receive this message", listOf(PARTY)),
      joiners: about("Those whom this message brings into an existing thread", listOf(PARTY)),
      outcome: suchAs(OUTCOMES),
      work_item: TEXT,
      checkout: CHECKOUT,
      reservations: about("What accepting this handoff moves to its recipient", listOf(fields({ id: ID, path: TEXT }))),
      is_held: about("It has no recipients yet, and `work.held` follows", TRUE),
      quiet: about("It is mentioned at the next hook, and is not due a wake", TRUE),
      notice: about("Why Postbook itself wrote", suchAs(NOTICES)),
      queued_seq: about("In a notice, the request in the queue that it ends", positionOf("event")),
      work_seq: about("In a notice, the held work that it is about", MESSAGE),
      said: about("In a notice, what a hook says outright", TEXT),
      need: about(
        "In a notice to the director, the need that it reports",
        fields({ kind: suchAs(["orphaned", "conflict", "failed", "wake_failed", "budget"]), agent: AGENT }),
      ),
      stalled: about(
        "In a notice to an asker: who has stalled, with which work, and the event whose last words it quotes",
        fields({ agent: AGENT, seqs: listOf(positionOf("event")) }, { words_seq: positionOf("event") }),
      ),
      sealed: SEALING,
    },
  ),
  "message.read": fields(
    { message_seqs: listOf(MESSAGE) },
    {
      reader: about("Who read it with `as`: that session's own agent, or its harness if it has none", TEXT),
      open_seqs: about("Those that stay needs of the director's until they are acknowledged", listOf(MESSAGE)),
    },
  ),
  "message.acknowledged": fields(
    { message_seqs: listOf(MESSAGE) },
    {
      unseen_seqs: about("Those among them that had never been read", listOf(MESSAGE)),
      is_withdrawn: about("Postbook did this for the recipient: they are notices whose cause has gone", TRUE),
    },
  ),
  "message.reassigned": fields({
    from: AGENT,
    agent: AGENT,
    message_seqs: about("What was sent to `from`", listOf(MESSAGE)),
    sent_seqs: about("The open work that it had asked of others", listOf(MESSAGE)),
    thread_seqs: listOf(MESSAGE),
  }),
  "work.advanced": fields(
    {
      message_seq: MESSAGE,
      recipient: PARTY,
      status: suchAs(["pending", "answered", "acknowledged", "accepted", "done", "declined", "cancelled"]),
    },
    { answer_id: ID },
  ),
  "need.dismissed": fields({ key: TEXT, kind: TEXT }),
};
