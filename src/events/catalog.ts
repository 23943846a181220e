import type { EVENT_SCHEMAS } from "./schemas/index.js";
import type { ValueOf } from "./schemas/shape.js";

export * from "./vocabulary.js";

export type StoredType = keyof typeof EVENT_SCHEMAS;

export type EventData = { [Type in StoredType]: ValueOf<(typeof EVENT_SCHEMAS)[Type]> } & {
  /** Never stored: it is what a malformed event is read as, so that no code meets its data. */
  "log.passed_over": { type: string; fault: string };
};
export type EventType = keyof EventData;

export type MessageSent = EventData["message.sent"];
export type SenderKind = MessageSent["sender_kind"];
export type Notice = NonNullable<MessageSent["notice"]>;
/** Work that is `waiting` or `offered` has reached nobody yet. */
export type WorkStatus = EventData["work.advanced"]["status"] | "waiting" | "offered";
export type ProseChange = EventData["agent.status_set"]["task"];
export type Arrival = Pick<EventData["session.bound"], "guess" | "denied" | "beside">;
export type Origin = NonNullable<EventData["session.started"]["origin"]>;
export type Guess = NonNullable<Arrival["guess"]>;
export type Participation = EventData["session.hooked"]["participation"];
export type SessionEnd = EventData["session.ended"]["reason"];
export type Pattern = EventData["reservation.queued"]["patterns"][number];
export type Expiry = EventData["reservation.renewed"]["leases"][number];
export type ReservationEnd = EventData["reservation.ended"]["reason"];
export type GuardVerdict = EventData["guard.refused"];
export type ChangeEnd = EventData["change.ended"]["reason"];
export type LaunchRequested = EventData["launch.requested"];
export type LaunchEnd = EventData["launch.exited"]["cause"];
export type PostFailure = EventData["sealed.post_failed"]["cause"];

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

const ORDERED_WORK = { version: 1, feature: "work that waits or is offered" };
const SEEING_CHANGES = { version: 1, feature: "recording and guarding agents' changes" };

/**
 * The types and versions that have come since, each with the feature that needs it. A shared log takes them only
 * after `backend upgrade`. Raising a version needs a step in `upcast.ts`.
 */
export const NEWER_EVENTS = {
  "log.upgraded": { version: 1, feature: null },
  "turn.ended": { version: 1, feature: "a stalled agent's last words" },
  "need.dismissed": { version: 1, feature: "dismissing a need" },
  "change.started": SEEING_CHANGES,
  "change.ended": SEEING_CHANGES,
  "change.passed": SEEING_CHANGES,
  "change.stopped": SEEING_CHANGES,
  "change.overridden": SEEING_CHANGES,
  "conflict.found": SEEING_CHANGES,
  "conflict.ended": SEEING_CHANGES,
  "work.held": ORDERED_WORK,
  "work.waived": ORDERED_WORK,
  "work.released": ORDERED_WORK,
  "work.sought": ORDERED_WORK,
  "work.taken": ORDERED_WORK,
  "work.returned": ORDERED_WORK,
} satisfies Partial<Record<StoredType, { version: number; feature: string | null }>>;

/** The version that is written today. */
export const EVENT_VERSIONS: Record<StoredType, number> = {
  ...FIRST_VERSIONS,
  ...(Object.fromEntries(Object.entries(NEWER_EVENTS).map(([type, { version }]) => [type, version])) as Record<
    keyof typeof NEWER_EVENTS,
    number
  >),
};
