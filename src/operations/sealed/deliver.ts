import { DIRECTOR } from "../../events/catalog.js";
import type { Content, WireFields } from "../../events/content.js";
import type { Draft } from "../../events/event.js";
import * as arrivals from "../../projections/arrivals.js";
import * as contacts from "../../projections/contacts.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import type { Context, DecisionContext } from "../context.js";
import { type Message, messageAt, threadSeqOf } from "../mail/message.js";
import { post } from "../mail/post.js";
import { linkOf, linksOf } from "./sealing.js";

/** Turns the oldest arrival that is trusted into ordinary mail. One at a time, since the next may answer it. */
export function deliverNext(context: DecisionContext): Draft[] {
  const { tables, log } = context;
  const arrival = arrivals.nextTrusted(tables);
  if (!arrival) return [];
  const { seq, sender, recipient: address } = arrival;
  const { wire, ...content } = log.content(seq) as Content & { wire: WireFields };
  const owner = roster.byId(tables, contacts.ownAddress(tables, address)?.agent ?? "");
  const agent = owner && !owner.is_retired ? owner.id : DIRECTOR;
  const parent = parentOf(arrival, wire, context);
  const asked = parent && wire.kind === "reply" ? requestAnswered(parent, agent, sender, context) : undefined;
  return post(
    {
      to: { recipients: [agent] },
      type: asked ? "result" : wire.kind === "task_request" ? "request" : "note",
      content,
      parent: asked ?? parent,
      outcome: asked && "done",
      sealing: { sealed: { address, links: linksOf(address, sender, wire), received_seq: seq }, wire },
    },
    { ...context, actor: { id: sender, kind: "external", session: null } },
  ).map((draft) => ({ ...draft, by: sender }));
}

function parentOf({ recipient, sender }: arrivals.Arrival, wire: WireFields, context: Context): Message | undefined {
  const linked = (field: "id" | "thread", value: string): number | undefined =>
    arrivals.linkedSeq(context.tables, linkOf(recipient, sender, field, value));
  const seq = linked("id", wire.in_reply_to ?? "") ?? linked("thread", wire.thread);
  return seq === undefined ? undefined : messageAt(seq, context);
}

/** The parent, or else the thread's oldest request, that the agent still has open with this address. */
function requestAnswered(parent: Message, agent: string, peer: string, context: Context): Message | undefined {
  const open = threads
    .openWork(context.tables, peer, -1)
    .filter(({ sender, recipient }) => sender === agent && recipient === peer)
    .map(({ message_seq }) => messageAt(message_seq, context));
  return open.find(({ seq }) => seq === parent.seq) ?? open.find((each) => threadSeqOf(each) === threadSeqOf(parent));
}
