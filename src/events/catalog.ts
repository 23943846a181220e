import type { Checkout } from "../machine/place.js";
import type { ProcessIdentity } from "../machine/processes.js";
import type { PublicKeys } from "../sealed/keys.js";

/** The two actors that exist without being registered. */
export const DIRECTOR = "director";
export const SYSTEM = "system";

export const AGENT_STATUSES = ["idle", "working", "waiting", "offline"] as const;
export const MESSAGE_TYPES = ["note", "request", "result", "handoff", "cancel"] as const;
export const OUTCOMES = ["done", "progress", "decline"] as const;
export const HARNESSES = ["claude-code", "codex", "opencode", "copilot", "pi", "gemini", "cursor"] as const;
export const ENGINES = ["claude-code", "codex", "opencode", "copilot", "pi", "gemini", "reasonix", "zulu"] as const;

export type EngineName = (typeof ENGINES)[number];
export type HarnessName = (typeof HARNESSES)[number];
export type AgentStatus = (typeof AGENT_STATUSES)[number];
export type MessageType = (typeof MESSAGE_TYPES)[number];
export type Outcome = (typeof OUTCOMES)[number];
export type SenderKind = "agent" | "director" | "external" | "system";
export type WorkStatus = "pending" | "answered" | "acknowledged" | "accepted" | "done" | "declined" | "cancelled";

/** A name that a session did not ask for is a guess: at the `only` agent that has lived in its folder, or at one of `several`. */
export type Guess = "only" | "several";

/** How a session came by its agent, where that was not plain. */
export interface Arrival {
  guess?: Guess;
  /** The agent that it asked for or used to be, and cannot have. */
  denied?: string;
  /** The sessions that have worked under the same name, and go on doing so. */
  beside?: string[];
}

export interface MessageSent {
  type: MessageType;
  sender_kind: SenderKind;
  /** Agents' ids, and sealed addresses. */
  recipients: string[];
  priority: number;
  /** `repo:` or `team:` followed by an id, `work:` by a work item, or `all`. */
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
  /** What accepting this handoff moves to its recipient. */
  reservations?: { id: string; path: string }[];
  /** Why Postbook itself wrote. */
  notice?: Notice;
  /**
   * It leaves from, or came to, this address of our own. `links` are digests of its id and thread on the
   * wire, by which an answer finds it.
   */
  sealed?: { address: string; links: string[]; received_seq?: number };
}

export const TRUST_LEVELS = ["unknown", "known", "mine", "blocked"] as const;

export type Trust = (typeof TRUST_LEVELS)[number];
export type PostFailure =
  "unreachable" | "busy" | "unknown_address" | "keys_changed" | "blocked" | "private_host" | "refused" | "erased";

export type Notice =
  | "granted"
  | "lapsed"
  | "revoked"
  | "board"
  | "slot"
  | "shared"
  | "wake"
  | "crash"
  | "reassigned"
  | "retired"
  | "task"
  | "undelivered";

/** A path or glob, relative to the repository's root. */
export interface Pattern {
  path: string;
  /** Something had this very name when it was asked for, so it is no glob, and a file has nothing under it. */
  exact?: "file" | "folder";
}

export interface ReservationTerms {
  agent: string;
  repository: string;
  worktree: string;
  shared: boolean;
  ttl_s: number;
}

export interface Expiry {
  id: string;
  expires_at: string;
}

export interface GuardVerdict {
  via: "commit" | "edit";
  repository: string;
  worktree: string;
  files: { path: string; reservation: string }[];
}

export const WAKE_PATHS = ["turn_end", "socket", "rewake", "queue", "plugin", "tmux", "http", "keys"] as const;
export const DEFERRALS = ["budget", "paused", "disabled", "interrupted", "harness_refuses", "input_not_empty"] as const;

export type WakePath = (typeof WAKE_PATHS)[number];
export type Deferral = (typeof DEFERRALS)[number];
/** How far a session may be woken. Each allows what the one before it does. */
export type Participation = "off" | "turn_end" | "native" | "tmux";

export const SUBSCRIPTIONS = ["none", "active", "past_due", "canceled"] as const;
export type Subscription = (typeof SUBSCRIPTIONS)[number];

export interface LaunchRequested {
  agent: string;
  /** Null for a plain command. */
  engine: EngineName | null;
  cwd: string;
  /** Of the board, for its plan, its result and its dependencies. */
  scope: string;
  role?: string;
  /** The launch that dispatched it, and how many stand above it. */
  parent?: string;
  depth: number;
  /** Where its run began. A key from before that is another run's. */
  run_seq?: number;
  result_key?: string;
  depends_on?: string[];
  has_task: boolean;
  skips_permissions: boolean;
  /** Shows the machine that asked for it, and no other, that it is its own. */
  voucher: string;
}

/** `lost` went down with its server, and `failed` never started. */
export type LaunchEnd = "exited" | "stopped" | "finished" | "failed" | "lost";
export type ReservationEnd = "released" | "expired" | "holder_died" | "revoked";

/**
 * What each type of event keeps for ever. An agent, repository, session or message has the id of the
 * event that made it. Messages are referred to by position, which needs no index to follow.
 */
export interface EventData {
  "log.created": Record<string, never>;
  /** From here on, a shared log may hold these types, up to these versions. A release that lacks them stops here. */
  "log.upgraded": { versions: Record<string, number> };
  /** The content of these events has been erased. */
  "content.redacted": { seqs: number[] };
  "repository.registered": { name: string; aliases: string[] };
  "repository.aliased": { repository: string; aliases: string[] };
  "repository.configured": { repository: string; strict: boolean };
  /** `seat` is the harness and worktree where the agent comes back; `automatic`, that its name was made up. */
  "agent.registered": { name: string; seat?: string; automatic?: true; external?: true };
  "agent.renamed": { agent: string; name: string };
  "agent.moved": { agent: string; repository: string; worktree: string; branch: string | null };
  "agent.status_set": { agent: string; status: AgentStatus; work_item: string | null; task: ProseChange };
  "agent.profile_set": { agent: string; role: string | null; charter: ProseChange };
  "agent.retired": { agent: string };
  "agent.restored": { agent: string };
  "session.started": Arrival & {
    agent: string;
    harness: string;
    key: string;
    process?: ProcessIdentity;
    conversation?: string;
    /** In a process that several terminals share, its own. */
    terminal?: string;
    /** It began where a conversation was cleared, and which one that was could not be told. */
    follows_clear?: true;
  };
  /**
   * A hook or plugin spoke for the session: for the first time, in a new conversation, at the first prompt
   * under a guessed name (`is_prompted`), or to say that a briefing was missed or made up for (`is_briefed`).
   */
  "session.hooked": {
    session: string;
    agent: string;
    conversation?: string;
    participation: Participation;
    is_prompted?: true;
    is_briefed?: boolean;
  };
  /** `has_yielded` means that the conversation whose agent it had guessed at has come back. */
  "session.bound": Arrival & { session: string; agent: string; from: string; has_yielded?: true };
  "session.ended": { session: string; agent: string; reason: SessionEnd };
  /** A token stands for a session, or without one for an external actor. Only its hash is ever stored. */
  "token.issued": { agent: string; session?: string; hash: string };
  "token.revoked": { agent: string; token: string };
  "message.sent": MessageSent;
  "message.read": { message_seqs: number[] };
  /** `unseen_seqs` are those among them that had never been read. */
  "message.acknowledged": { message_seqs: number[]; unseen_seqs?: number[] };
  /** `message_seqs` were sent to `from`, and `sent_seqs` are the open work that it had asked of others. */
  "message.reassigned": {
    from: string;
    agent: string;
    message_seqs: number[];
    sent_seqs: number[];
    thread_seqs: number[];
  };
  "work.advanced": { message_seq: number; recipient: string; status: WorkStatus; answer_id?: string };
  /** A reservation whose id is known already is the same one on new terms. */
  "reservation.granted": ReservationTerms & {
    leases: (Pattern & { id: string })[];
    expires_at: string;
    queued_seq?: number;
  };
  "reservation.renewed": { agent: string; leases: Expiry[] };
  "reservation.moved": Expiry & { path: string; from: string; agent: string; worktree: string };
  "reservation.ended": { agent: string; leases: { id: string; path: string }[]; reason: ReservationEnd };
  "reservation.queued": ReservationTerms & { patterns: Pattern[]; expires_at: string };
  "reservation.dequeued": { agent: string; queued_seq: number; reason: ReservationEnd };
  "guard.refused": GuardVerdict;
  "guard.overridden": GuardVerdict;
  /** A scope is `global`, or `repo:` or `team:` followed by an id. */
  "board.written": { scope: string; key: string; version: number };
  "board.deleted": { scope: string; key: string; version: number };
  "board.watched": { scope: string; patterns: string[] };
  "board.unwatched": { scope: string; patterns: string[] };
  "team.created": { name: string; work_item: string | null };
  "team.changed": { team: string; work_item: string | null };
  "team.removed": { team: string };
  /** `folder` is where the slot's agent is started. */
  "team.slot_set": {
    team: string;
    agent: string;
    repository: string | null;
    folder: string | null;
    harness: string | null;
  };
  "team.slot_removed": { team: string; agent: string };
  /** A hook has told the agent of its unread mail up to this position, without starting a turn. */
  "wake.mentioned": { agent: string; upto_seq: number };
  /** `is_free` marks a wake that the budget does not count: a retry, or one for the director. */
  "wake.leased": { agent: string; upto_seq: number; path: WakePath; attempt: number; is_free: boolean };
  /** `is_stored` means that the harness keeps the notice until it can use it. */
  "wake.delivered": { agent: string; upto_seq: number; is_stored: boolean };
  /** The notice has arrived. With `is_seen`, a turn has since ended well and left some of that mail unread. */
  "wake.confirmed": { agent: string; upto_seq: number; is_seen?: true };
  /** With `is_turn_lost` the notice had arrived, and its turn failed, fell silent or was cleared away. */
  "wake.failed": { agent: string; upto_seq: number; cause: string; is_final: boolean; is_turn_lost?: true };
  "wake.deferred": { agent: string; cause: Deferral };
  "wake.requested": { agent: string };
  "wake.participation_set": { agent: string; session: string; participation: Participation };
  "team.launcher_set": { team: string; agent: string; is_allowed: boolean };
  "launch.requested": LaunchRequested;
  "launch.started": { launch: string; agent: string; process: ProcessIdentity; server: ProcessIdentity };
  "launch.ready": { launch: string; agent: string };
  "launch.stop_requested": { launch: string; agent: string };
  "launch.exited": { launch: string; agent: string; cause: LaunchEnd; status: number | null };
  /** `base` is the branch that it is merged into, and `origin` the worktree that has that checked out. */
  "direction.created": {
    name: string;
    repository: string;
    worktree: string;
    branch: string;
    base: string;
    origin: string;
  };
  "direction.merged": { direction: string; commit: string };
  "direction.removed": { direction: string };
  /** `hash` is its token's. Its log is the hub's `own`, a `file` of its own, or a schema in `database` or beside the hub's. */
  "account.created": { name: string; hash: string; log: "own" | "file" | "postgres"; database?: string };
  "account.token_set": { account: string; hash: string | null };
  "account.trial_started": { account: string };
  "account.subscription_set": { account: string; status: Subscription };
  "sealed.claimed": PublicKeys & { agent: string; address: string };
  "sealed.endpoint_registered": { address: string; endpoint: string };
  "sealed.pinned": PublicKeys & { address: string; trust: Trust };
  /** The contact's relay now gives these keys, or with null the pinned ones again. */
  "sealed.keys_offered": { address: string; keys: PublicKeys | null };
  "sealed.trust_set": { address: string; trust: Trust };
  /** It becomes a message once `from` is trusted and has `signer` as its key. That is null if the signature failed. */
  "sealed.received": { to: string; from: string; signer: string | null; digest: string };
  "sealed.posted": { message_seq: number; to: string };
  "sealed.post_failed": { message_seq: number; to: string; cause: PostFailure; is_final: boolean };
  "wake.paused": Record<string, never>;
  "wake.resumed": Record<string, never>;
}

export type ProseChange = "kept" | "set" | "cleared";
export type SessionEnd = "closed" | "died" | "unclaimed" | "displaced" | "succeeded";
export type EventType = keyof EventData;

/** What every release can read. This list never changes. */
export const FIRST_VERSIONS = {
  "log.created": 1,
  "repository.registered": 1,
  "repository.aliased": 1,
  "repository.configured": 1,
  "agent.registered": 1,
  "agent.renamed": 1,
  "agent.moved": 1,
  "agent.status_set": 1,
  "agent.profile_set": 1,
  "session.started": 1,
  "session.hooked": 1,
  "session.bound": 1,
  "session.ended": 1,
  "message.sent": 1,
  "message.read": 1,
  "message.acknowledged": 1,
  "work.advanced": 1,
  "reservation.granted": 1,
  "reservation.renewed": 1,
  "reservation.moved": 1,
  "reservation.ended": 1,
  "reservation.queued": 1,
  "reservation.dequeued": 1,
  "guard.refused": 1,
  "guard.overridden": 1,
  "board.written": 1,
  "board.deleted": 1,
  "board.watched": 1,
  "board.unwatched": 1,
  "team.created": 1,
  "team.changed": 1,
  "team.removed": 1,
  "team.slot_set": 1,
  "team.slot_removed": 1,
  "wake.mentioned": 1,
  "wake.leased": 1,
  "wake.delivered": 1,
  "wake.confirmed": 1,
  "wake.failed": 1,
  "wake.deferred": 1,
  "wake.requested": 1,
  "wake.participation_set": 1,
  "wake.paused": 1,
  "wake.resumed": 1,
  "team.launcher_set": 1,
  "launch.requested": 1,
  "launch.started": 1,
  "launch.ready": 1,
  "launch.stop_requested": 1,
  "launch.exited": 1,
  "direction.created": 1,
  "direction.merged": 1,
  "direction.removed": 1,
  "token.issued": 1,
  "token.revoked": 1,
  "content.redacted": 1,
  "agent.retired": 1,
  "agent.restored": 1,
  "message.reassigned": 1,
  "account.created": 1,
  "account.token_set": 1,
  "account.trial_started": 1,
  "account.subscription_set": 1,
  "sealed.claimed": 1,
  "sealed.endpoint_registered": 1,
  "sealed.pinned": 1,
  "sealed.keys_offered": 1,
  "sealed.trust_set": 1,
  "sealed.received": 1,
  "sealed.posted": 1,
  "sealed.post_failed": 1,
};

/**
 * The types and versions that have come since, each with the feature that needs it. A shared log takes them only
 * after `backend upgrade`. Raising a version needs a step in `upcast.ts`.
 */
export const NEWER_EVENTS = {
  "log.upgraded": { version: 1, feature: null },
} satisfies Partial<Record<EventType, { version: number; feature: string | null }>>;

/** The version that is written today. */
export const EVENT_VERSIONS: Record<EventType, number> = {
  ...FIRST_VERSIONS,
  ...(Object.fromEntries(Object.entries(NEWER_EVENTS).map(([type, { version }]) => [type, version])) as Record<
    keyof typeof NEWER_EVENTS,
    number
  >),
};
