import type { Content } from "../../events/content.js";
import type { LoggedEvent } from "../../events/event.js";
import { sha256 } from "../../events/hash.js";
import { isSealed } from "../../sealed/address.js";
import type { PastEvents } from "../runner/projection.js";
import { indexedText } from "./terms.js";

/**
 * Who may see an entry, and what it can be filtered by, are words in a second column. ANDed into the
 * query they cost little, where a join would look at every hit. The closing digit stops stemming.
 */
export const tag = {
  member: (agent: string): string => `m${wordFor(agent)}0`,
  scope: (scope: string): string => `b${scope.replace(":", "")}0`,
  thread: (threadSeq: number): string => `t${threadSeq}`,
  sender: (agent: string): string => `s${wordFor(agent)}0`,
  type: (type: string): string => `y${type}0`,
  workItem: (workItem: string): string => `w${sha256(workItem.toLowerCase()).slice(0, 16)}0`,
};

/** An address would fall apart into several words, of an outsider's choosing. */
function wordFor(party: string): string {
  return isSealed(party) ? sha256(party).slice(0, 16) : party;
}

export interface Entry {
  seq: number;
  text: string;
  tags: string;
}

/** What the index holds for an event. Undefined if it is not searchable, or was erased. */
export function entryOf(event: LoggedEvent, log: PastEvents): Entry | undefined {
  // A notice only repeats a key or a path, and would crowd out the entry that it is about.
  if (event.type === "message.sent" ? event.data.notice : event.type !== "board.written") return undefined;
  const { seq } = event;
  const content = log.content(seq);
  if (!content) return undefined;
  if (event.type === "message.sent")
    return { seq, text: indexedText(proseOf(content)), tags: messageTags(event).join(" ") };
  const { scope, key } = (event as LoggedEvent<"board.written">).data;
  return { seq, text: indexedText(`${key}\n${content.value}`), tags: `${tag.scope(scope)} ${tag.sender(event.actor)}` };
}

function messageTags({ seq, actor, data }: LoggedEvent<"message.sent">): string[] {
  const members = new Set([actor, ...data.recipients, ...(data.observers ?? [])]);
  return [
    ...[...members].map(tag.member),
    tag.thread(data.thread_seq ?? seq),
    tag.sender(actor),
    tag.type(data.type),
    ...(data.work_item ? [tag.workItem(data.work_item)] : []),
  ];
}

/** Everything that the author wrote, and nothing that Postbook adds. */
export function proseOf({ subject, body, request, handoff }: Content): string {
  const asked = request && [request.topic, request.why, request.files];
  const handed = handoff && [
    [handoff.objective, handoff.completed, handoff.state],
    handoff.files.map(({ path, why }) => [path, why]),
    [handoff.verification, handoff.blockers, handoff.next_action],
  ];
  return [subject, body, asked, handed]
    .flat(3)
    .filter((text) => text !== undefined)
    .join("\n");
}
