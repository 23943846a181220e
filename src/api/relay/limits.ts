const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

export const RELAY_LIMITS = {
  envelopeBytes: 262_144,
  /** A request's body. A post may have this much on top of its envelope. */
  bodyBytes: 65_536,
  endpointCharacters: 2048,
  mailboxEnvelopes: 500,
  /** From here on, `RATES.crowdedPosts` applies. */
  crowdedEnvelopes: 250,
  fetchEnvelopes: 100,
  ackIds: 200,
  expireDays: 30,
  skewSeconds: 5 * MINUTE,
  challengeSeconds: 5 * MINUTE,
  heartbeatSeconds: 5 * MINUTE,
  staleSeconds: 15 * MINUTE,
  recordSeconds: DAY,
  /** How many clients or names each rate limit remembers. */
  rateKeys: 20_000,
  requestSeconds: 30,
  tidySeconds: MINUTE,
  lockWaitSeconds: 2,
  stopSeconds: 2,
} as const;

export const EXPIRE_SECONDS = RELAY_LIMITS.expireDays * DAY;

export interface Rate {
  requests: number;
  seconds: number;
}

export const RATES = {
  // For each IP address.
  claims: { requests: 10, seconds: HOUR },
  registrations: { requests: 10, seconds: HOUR },
  answers: { requests: 30, seconds: HOUR },
  posts: { requests: 60, seconds: MINUTE },
  nameLookups: { requests: 240, seconds: MINUTE },
  directoryLookups: { requests: 240, seconds: MINUTE },
  // For each name.
  deliveries: { requests: 120, seconds: MINUTE },
  fetches: { requests: 120, seconds: MINUTE },
  heartbeats: { requests: 120, seconds: HOUR },
  // For each pair of them. At this pace, mail expires before one IP address has filled a mailbox.
  crowdedPosts: { requests: 8, seconds: DAY },
} as const satisfies Record<string, Rate>;
