import { expect } from "vitest";

const each = (list, defaults) => (list ?? []).map((item) => ({ ...defaults, ...item }));
const sent = (result) => ({ duplicate: false, recipients: [], ...result });
const mail = (result, name) => ({
  ...result,
  messages: each(result.messages, { from_kind: "agent", type: "note", priority: 0, to: [name] }),
});

/** The values that the manual says a brief result leaves out. */
const DEFAULTS = {
  ...Object.fromEntries(["send", "reply", "request", "handoff"].map((name) => [name, sent])),
  whoami: (result) => ({ pending: 0, ...result }),
  list_agents: (result) => ({ ...result, agents: each(result.agents, { task: null }) }),
  inbox: (result, name) => ({
    ...mail(result, name),
    pending: each(result.pending, { from: name, to: name, status: "pending", stale: false }),
  }),
  read: mail,
  wait: (result, name) => ({ timed_out: false, ...mail(result, name) }),
  take: (result, name) => ({ ...result, taken: result.taken && mail({ messages: [result.taken] }, name).messages[0] }),
  ack: (result) => ({ acked: [], work: [], ...result }),
  search: (result) => ({ ...result, results: each(result.results, { kind: "message" }) }),
  reserve: (result, _name, { paths }) =>
    result.queued
      ? {
          ...result,
          queued: { paths, waiting_for: result.queued.blocked_by.map(({ agent }) => agent), ...result.queued },
        }
      : { reservations: paths.map((path) => ({ path })), ...result },
  board_write: (result) => ({ notified: [], ...result }),
  board_read: (result) => (result.entries ? { ...result, entries: each(result.entries, { value: null }) } : result),
};

/** Nulls, falsehoods, zeros and whole ids, wherever they stand. */
export function waste(value, path = "") {
  if (typeof value === "string") return /(id|reply_to)$/.test(path) && value.length > 8 ? [path] : [];
  if (!value) return path === ".taken" ? [] : [path];
  return typeof value === "object"
    ? Object.entries(value).flatMap(([key, inner]) => waste(inner, `${path}.${key}`))
    : [];
}

/** Calls a brief server, checks that its result is brief, and fills in what it has left out. */
export function readingBriefly(call, name) {
  return async (operation, input = {}) => {
    const result = await call(operation, input);
    expect(waste(result), operation).toEqual([]);
    return { unread: 0, ...(DEFAULTS[operation]?.(result, name, input) ?? result) };
  };
}
