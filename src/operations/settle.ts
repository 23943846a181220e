import type { Draft } from "../events/event.js";
import * as sessions from "../projections/sessions.js";
import { internal } from "./operation.js";
import { end } from "./sessions/binding.js";

/** Logs what has come due, since no daemon watches the clock. It is idempotent, and what it logs is final. */
export const settle = internal("settle", (deadSessions: ReadonlySet<string>, { tables }): Draft[] =>
  sessions
    .allOpen(tables)
    .filter(({ id }) => deadSessions.has(id))
    .map((session) => end(session, "died")),
);
