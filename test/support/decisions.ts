import { expect, onTestFinished } from "vitest";
import { Connection } from "../../src/events/connection.js";
import { Log } from "../../src/events/log.js";
import { migrate } from "../../src/events/migrations.js";
import { upcast } from "../../src/events/upcast.js";
import { parseInput } from "../../src/operations/input/parse.js";
import { PROJECTIONS } from "../../src/projections/catalog.js";
import { createTables, project } from "../../src/projections/runner/project.js";
import { Tables } from "../../src/projections/runner/tables.js";

export const NOW = Date.parse("2026-03-01T09:00:00Z");
export const NEW_ID = "NEWID001";

/** An event by an actor. In these tests an agent's id is its name in capitals. */
export const by = (actor, type, data, more) => ({ actor, type, data, ...more });
export const agent = (name, data) => by("system", "agent.registered", { name, ...data }, { id: name.toUpperCase() });
export const sent = (id, from, type, recipients, data) =>
  by(
    from,
    "message.sent",
    { type, sender_kind: "agent", recipients, priority: 0, ...data },
    { id, content: { body: "…" } },
  );

/** Given these events after the log's first, `when` returns the events that a command decides on. */
export async function given(...events) {
  const connection = await Connection.open("");
  onTestFinished(() => connection.close());
  await migrate(connection);
  const [log, tables] = [new Log(connection, () => []), new Tables(connection)];
  createTables(PROJECTIONS, tables);
  for (const { actor, ...draft } of [by("system", "log.created", {}), ...events]) {
    const [entry] = log.chain([draft], { now: NOW, actor, session: null });
    log.insert(entry);
    project(PROJECTIONS, [upcast(entry.event)], tables, log);
  }
  return {
    when(actorId, operation, input, context) {
      const kind = actorId === "director" || actorId === "system" ? actorId : "agent";
      let ids = 0;
      return operation.decide(operation.fields ? parseInput(operation, input) : input, {
        tables,
        log,
        now: NOW,
        actor: { id: actorId, kind, session: null },
        presence: {
          awaitedWork: () => [],
          activityOf: () => ({}),
          lastSeen: () => undefined,
          isElsewhere: () => false,
          isWaiting: () => false,
        },
        mayWrite: () => true,
        newId: () => `NEWID${String(++ids).padStart(3, "0")}`,
        ...context,
      });
    },
  };
}

export const refused = (code) => expect.objectContaining({ code });
