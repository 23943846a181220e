import { RELAY_LIMITS } from "./limits.js";
import { type Route, route } from "./route.js";

export const about: Route = route({
  method: "get",
  path: "/.well-known/xod-relay",
  answer: ({ domain, envelopeBytes, staleSeconds }) => ({
    service: "xod-relay",
    version: 1,
    domain,
    max_envelope_bytes: envelopeBytes,
    expire_days: RELAY_LIMITS.expireDays,
    directory: true,
    directory_heartbeat_seconds: RELAY_LIMITS.heartbeatSeconds,
    directory_stale_after_seconds: staleSeconds,
  }),
});

/** Every request starts by sweeping the database, so one that cannot be used makes this a 500. */
export const health: Route = route({ method: "get", path: "/health", answer: () => ({ ok: true }) });
