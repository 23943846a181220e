import assert from "node:assert/strict";

const STOPPED = /^(asking|failed|interrupted|stalled|orphaned|stale|wake_failed|budget)$/;

/**
 * Once time has passed, all open work is moving, rightly waiting, or a need. Within the first hour, an agent whose
 * state no hook has reported, and one that waits for something with no owner, have the benefit of the doubt.
 */
export async function checkOpenWork(world, seconds) {
  world.now += seconds * 1000;
  const isEarly = seconds < 3600;
  const { needs, repositories } = await world.call("director", "overview");
  const { sessions, paused } = await world.call("director", "listSessions");
  const rows = (sql, ...values) => world.door.runtime.store.connection.database.prepare(sql).all(...values);
  const open = rows("SELECT * FROM work WHERE status IN ('pending', 'accepted')");
  const nameOf = (id) => rows("SELECT name FROM agents WHERE id = ?", id)[0].name;

  function isAccountedFor(agent, through = []) {
    if (agent === "director") return true;
    if (agent.includes("@")) return isEarly;
    if (through.includes(agent)) return false;
    const name = nameOf(agent);
    if (world.dismissed.has(name) || needs.some((need) => need.agent === name && STOPPED.test(need.kind))) return true;
    const own = sessions.filter((session) => session.agent === name);
    const isMoving = ({ activity, owed_seq, obstacle }) =>
      activity === "busy" || (owed_seq !== null && (obstacle === null || paused));
    if (own.some(isMoving)) return true;
    if (!own.some(({ activity }) => activity === "idle") || own.some(({ activity, since }) => since && !activity))
      return isEarly;

    const hasQueued = rows("SELECT 1 FROM lease_queue WHERE agent = ?", agent).length > 0;
    const { waiting_for = [] } = repositories.flatMap(({ agents }) => agents).find(({ id }) => id === agent) ?? {};
    const awaited = [
      ...open.filter(({ sender }) => sender === agent).map(({ recipient }) => recipient),
      ...(hasQueued ? rows("SELECT id, name FROM agents").filter((row) => waiting_for.includes(row.name)) : []).map(
        ({ id }) => id,
      ),
    ];
    // Held work is checked by itself.
    if (
      rows("SELECT 1 FROM work WHERE sender = ? AND status IN ('waiting', 'offered')", agent).length > 0 &&
      waiting_for.length > 0
    )
      return true;
    return awaited.some((other) => isAccountedFor(other, [...through, agent]));
  }

  for (const { recipient, message_seq } of open.filter((work) => !work.recipient.includes("@")))
    assert(isAccountedFor(recipient), `the work at ${message_seq} has stalled in silence with ${nameOf(recipient)}`);
}

export async function dismissOne(world) {
  const need = world.pick((await world.call("director", "overview")).needs);
  if (!need) return;
  await world.call("director", "dismiss", { needs: [need.key] });
  if (STOPPED.test(need.kind)) world.dismissed.add(need.agent);
}
