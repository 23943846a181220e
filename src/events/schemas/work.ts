import { AGENT, about, FLAG, fields, INTEGER, listOf, MESSAGE, oneOf, setOf, suchAs, TEXT } from "./shape.js";

export const WORK_EVENTS = {
  "work.held": about(
    "The request or handoff before this event has no recipients yet. It waits for other work, or is an offer.",
    fields({
      message_seq: MESSAGE,
      after_seqs: about("The work that has to be done first", setOf(MESSAGE)),
      is_offer: FLAG,
      recipients: about("Who is to get it, or for an offer, who was named", setOf(AGENT)),
      audiences: about("For an offer, whose members may take it too", listOf(TEXT)),
      priority: INTEGER,
    }),
  ),
  "work.waived": about(
    "Its sender lets it go ahead without the work that has failed.",
    fields({ message_seq: MESSAGE }),
  ),
  "work.released": about(
    "All that it waited for is done. It reaches these recipients, or with none goes on offer.",
    fields({ message_seq: MESSAGE, recipients: setOf(AGENT), priority: INTEGER }),
  ),
  "work.sought": about(
    "The agent has called `take`, so offers to its audiences may wake it.",
    fields({ agent: AGENT }),
  ),
  "work.taken": fields({
    message_seq: MESSAGE,
    agent: AGENT,
    how: about(
      "It may be `regained` by a taker who is back, or `assigned` by the director",
      oneOf(["taken", "regained", "assigned"]),
    ),
    priority: INTEGER,
  }),
  "work.returned": about(
    "It is on offer again. An agent may also decline what it never took.",
    fields({ message_seq: MESSAGE, agent: AGENT, cause: suchAs(["declined", "retired", "died", "left"]) }),
  ),
};
