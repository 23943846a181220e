/** The two actors that exist without being registered. */
export const DIRECTOR = "director";
export const SYSTEM = "system";

export const AGENT_STATUSES = ["idle", "working", "waiting", "offline"] as const;
export const MESSAGE_TYPES = ["note", "request", "result", "handoff", "cancel"] as const;
export const OUTCOMES = ["done", "progress", "decline"] as const;

export type AgentStatus = (typeof AGENT_STATUSES)[number];
export type MessageType = (typeof MESSAGE_TYPES)[number];
export type Outcome = (typeof OUTCOMES)[number];
export type SenderKind = "agent" | "director" | "external" | "system";
export type WorkStatus = "pending" | "answered" | "acknowledged" | "accepted" | "done" | "declined" | "cancelled";

/** Enough to tell a process from a later one with the same pid, and from one that we cannot see. */
export interface ProcessIdentity {
  machine: string;
  boot: string;
  namespace: string;
  pid: number;
  started: string;
}

export interface Checkout {
  worktree: string;
  branch: string | null;
  head: string | null;
}

export interface MessageSent {
  type: MessageType;
  sender_kind: SenderKind;
  recipients: string[];
  priority: number;
  /** `repo:` followed by a repository's id, `work:` by a work item, or `all`. */
  audiences?: string[];
  /** In a broadcast, the recipients who were also addressed by name. */
  named?: string[];
  thread_seq?: number;
  reply_to_seq?: number;
  /** The request or handoff that this message closes. */
  answers_seq?: number;
  /** Members of the thread who neither send nor receive this message. */
  observers?: string[];
  /** Those whom this message brings into an existing thread. */
  joiners?: string[];
  outcome?: Outcome;
  work_item?: string;
  checkout?: Checkout;
}

/**
 * What each type of event keeps for ever. An agent, repository, session or message has the id of the
 * event that made it. Messages are referred to by position, which needs no index to follow.
 */
export interface EventData {
  "log.created": Record<string, never>;
  "repository.registered": { name: string; aliases: string[] };
  "repository.aliased": { repository: string; aliases: string[] };
  /** `seat` is the harness and worktree where the agent comes back; `automatic`, that its name was made up. */
  "agent.registered": { name: string; seat?: string; automatic?: true };
  "agent.renamed": { agent: string; name: string };
  "agent.moved": { agent: string; repository: string; worktree: string; branch: string | null };
  "agent.status_set": { agent: string; status: AgentStatus; work_item: string | null; task: ProseChange };
  "agent.profile_set": { agent: string; role: string | null; charter: ProseChange };
  "session.started": { agent: string; harness: string; key: string; process?: ProcessIdentity };
  "session.bound": { session: string; agent: string };
  "session.ended": { session: string; agent: string; reason: SessionEnd };
  "message.sent": MessageSent;
  "message.read": { message_seqs: number[] };
  /** `unseen_seqs` are those among them that had never been read. */
  "message.acknowledged": { message_seqs: number[]; unseen_seqs?: number[] };
  "work.advanced": { message_seq: number; recipient: string; status: WorkStatus; answer_id?: string };
}

export type ProseChange = "kept" | "set" | "cleared";
export type SessionEnd = "closed" | "died" | "unclaimed" | "displaced";
export type EventType = keyof EventData;

/** The version that is written today. Raising one needs a step in `upcast.ts`. */
export const EVENT_VERSIONS: Record<EventType, number> = {
  "log.created": 1,
  "repository.registered": 1,
  "repository.aliased": 1,
  "agent.registered": 1,
  "agent.renamed": 1,
  "agent.moved": 1,
  "agent.status_set": 1,
  "agent.profile_set": 1,
  "session.started": 1,
  "session.bound": 1,
  "session.ended": 1,
  "message.sent": 1,
  "message.read": 1,
  "message.acknowledged": 1,
  "work.advanced": 1,
};
