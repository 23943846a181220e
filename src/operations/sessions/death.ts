import { DIRECTOR, type MessageSent } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import { someOf } from "../../phrases.js";
import * as roster from "../../projections/roster.js";
import * as sessions from "../../projections/sessions.js";
import * as threads from "../../projections/threads.js";
import { isSealed } from "../../sealed/address.js";
import type { Context } from "../context.js";
import { notice } from "../mail/notice.js";
import { describeWork } from "../mail/pending-view.js";
import { isTaken } from "../work/takers.js";
import { end } from "./binding.js";

/** Whether its recipient's last session has ended since it was sent. Work for an agent that has yet to start is not. */
export function isOrphaned({ recipient, message_seq }: threads.Work, { tables }: Context): boolean {
  return sessions.isGoneSince(tables, recipient, message_seq);
}

/** Ends these sessions. The notices are in the same decision, which is why each is sent exactly once. */
export function endDeadSessions(dead: sessions.Session[], context: Context): Draft[] {
  const isGone = (agent: string): boolean =>
    sessions.openOf(context.tables, agent).every(({ id }) => dead.some((session) => session.id === id));
  const agents = [...new Set(dead.map(({ agent }) => agent))].filter(isGone);
  return [...dead.map((session) => end(session, "died")), ...agents.flatMap((agent) => tellDependants(agent, context))];
}

function tellDependants(agent: string, context: Context): Draft[] {
  // What it had taken goes back on offer, and needs nobody.
  const owed = threads.owedBy(context.tables, agent).filter((work) => !isTaken(work, context));
  if (owed.length === 0) return [];
  const name = roster.nameOf(context.tables, agent);
  const tell = (whom: string, work: threads.Work[], advice: string, need?: MessageSent["need"]): Draft =>
    notice(
      "crash",
      [whom],
      `${name} has stopped with open work`,
      `The session of ${name} has died. Still open: ${someOf(work, undefined, (item) => describeWork(item, context))}. ${advice}`,
      need && { need },
    );
  const senders = [...new Set(owed.map(({ sender }) => sender))].filter(
    (sender) => sender !== DIRECTOR && sender !== agent && !isSealed(sender),
  );
  return [
    ...senders.map((sender) =>
      tell(
        sender,
        owed.filter((work) => work.sender === sender),
        "The director is told. Do other work meanwhile, or cancel it and ask someone else.",
      ),
    ),
    tell(
      DIRECTOR,
      owed,
      `Run \`postbook resume ${name}\`, restart it in the same place, or run \`postbook reassign ${name} OTHER\`.`,
      { kind: "orphaned", agent },
    ),
  ];
}
