import { DEFERRALS, WAKE_PATHS } from "../vocabulary.js";
import {
  AGENT,
  about,
  COUNT,
  FLAG,
  fields,
  INTEGER,
  listOf,
  MESSAGE,
  NOTHING,
  named,
  positionOf,
  SESSION,
  suchAs,
  TEXT,
  TRUE,
} from "./shape.js";

export const PROCESS = named(
  "ProcessIdentity",
  about(
    "Enough to tell a process from a later one with the same pid, and from one that we cannot see.",
    fields({ machine: TEXT, boot: TEXT, namespace: TEXT, pid: INTEGER, started: TEXT }),
  ),
);

const PARTICIPATION = about(
  "How far the session may be woken. Each allows what the one before it does.",
  suchAs(["off", "turn_end", "native", "tmux"]),
);

/** How a session came by its agent, where that was not plain. */
const ARRIVAL = {
  guess: about(
    "It did not ask for its name, which is that of the `only` agent that has lived in its folder, or of one of `several`",
    suchAs(["only", "several"]),
  ),
  denied: about("The agent that it asked for or used to be, and cannot have", AGENT),
  beside: about("The sessions that have worked under the same name, and go on doing so", listOf(SESSION)),
};

const ORIGIN = named(
  "Origin",
  about(
    "Where a conversation can be resumed. The voucher shows its own machine, and no other, that it ran there.",
    fields({ folder: TEXT, voucher: TEXT }),
  ),
);

const AWAITED = about("The agent is told that the senders of this work are blocked on it", listOf(MESSAGE));

export const SESSION_EVENTS = {
  "session.started": fields(
    { agent: AGENT, harness: TEXT, key: TEXT },
    {
      process: PROCESS,
      conversation: TEXT,
      origin: ORIGIN,
      terminal: about("In a process that several terminals share, its own", TEXT),
      follows_clear: about("It began where a conversation was cleared, and which one that was could not be told", TRUE),
      ...ARRIVAL,
    },
  ),
  "session.hooked": about(
    "A hook or plugin spoke for the session, for the first time or with news.",
    fields(
      { session: SESSION, agent: AGENT, participation: PARTICIPATION },
      {
        conversation: TEXT,
        origin: ORIGIN,
        is_prompted: about("This is the first prompt under a guessed name", TRUE),
        is_briefed: about("A briefing was missed, or has been made up for", FLAG),
      },
    ),
  ),
  "session.bound": fields(
    { session: SESSION, agent: AGENT, from: AGENT },
    { has_yielded: about("The conversation whose agent it had guessed at has come back", TRUE), ...ARRIVAL },
  ),
  "session.ended": fields({
    session: SESSION,
    agent: AGENT,
    reason: suchAs(["closed", "died", "unclaimed", "displaced", "succeeded"]),
  }),
  "turn.ended": about(
    "A turn has ended while its agent owes work. The content has its last words.",
    fields({ session: SESSION, agent: AGENT }),
  ),
  "wake.mentioned": about(
    "A hook has told the agent of its unread mail up to this position, without starting a turn.",
    fields(
      { agent: AGENT, upto_seq: COUNT },
      {
        awaited_seqs: AWAITED,
        queued_seqs: about("The requests in the queue for its files, which it named", listOf(positionOf("event"))),
        said_seqs: about("The notices that it said outright", listOf(MESSAGE)),
      },
    ),
  ),
  "wake.leased": fields(
    {
      agent: AGENT,
      upto_seq: COUNT,
      path: suchAs(WAKE_PATHS),
      attempt: COUNT,
      is_free: about("The budget does not count it: it is a retry, a reminder, or for the director", FLAG),
    },
    {
      awaited_seqs: AWAITED,
      reminded_seqs: about("It is a reminder of what these events have asked for", listOf(positionOf("event"))),
    },
  ),
  "wake.delivered": fields({
    agent: AGENT,
    upto_seq: COUNT,
    is_stored: about("The harness keeps the notice until it can use it", FLAG),
  }),
  "wake.confirmed": about(
    "The notice has arrived.",
    fields(
      { agent: AGENT, upto_seq: COUNT },
      { is_seen: about("A turn has since ended well, and left some of that mail unread", TRUE) },
    ),
  ),
  "wake.failed": fields(
    { agent: AGENT, upto_seq: COUNT, cause: TEXT, is_final: FLAG },
    { is_turn_lost: about("The notice had arrived, and its turn failed, fell silent or was cleared away", TRUE) },
  ),
  "wake.deferred": fields({ agent: AGENT, cause: suchAs(DEFERRALS) }),
  "wake.requested": fields({ agent: AGENT }),
  "wake.participation_set": fields({ agent: AGENT, session: SESSION, participation: PARTICIPATION }),
  "wake.paused": NOTHING,
  "wake.resumed": NOTHING,
};
