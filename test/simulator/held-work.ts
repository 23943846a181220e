// Work that waits or is offered: it never starts early, is never done twice, and is never stranded.
import assert from "node:assert/strict";
import { eventsOf } from "./invariants.js";
import { AGENTS } from "./world.js";

const rows = (world, sql, ...values) => world.door.runtime.store.connection.database.prepare(sql).all(...values);

export async function assign(world, who) {
  const text = `text${++world.serial}`;
  const any = world.chance(0.6);
  const earlier = (await world.call(who, "listWork"))?.work ?? [];
  const after = earlier.filter(() => world.chance(0.4)).map(({ id }) => id);
  const to = any ? [world.pick([...AGENTS, "repo:.", "repo:."]), world.pick(AGENTS)] : [world.pick(AGENTS)];
  const [operation, what] = world.pick([
    ["request", { topic: text }],
    ["handoff", { objective: text }],
  ]);
  const sent = await world.callSurely(who, operation, { to, ...what, after, any });
  if (!sent) return;
  world.confirmed.set(text, { id: sent.id });
  world.ids.push(sent.id);
}

export async function takeOne(world, who) {
  const { taken } = (await world.callSurely(who, "take", {})) ?? {};
  if (taken && world.chance(0.25)) world.kill(who);
  else if (taken && world.chance(0.7))
    await world.callSurely(who, "reply", {
      id: taken.id,
      body: "So",
      outcome: world.pick(["done", "done", "decline"]),
    });
}

export async function decide(world) {
  const { work } = await world.call("director", "listWork");
  const piece = work.find(({ status }) => status === "blocked") ?? world.pick(work);
  if (!piece) return;
  const [operation, input] = world.pick([
    ["ack", { ids: [piece.id] }],
    ["send", { to: piece.to, type: "cancel", reply_to: piece.id, body: "No more" }],
    ["reassign", { from: piece.id, to: world.pick(AGENTS) }],
  ]);
  await world.callSurely("director", operation, input);
}

function checkHistory(world) {
  const events = eventsOf(world);
  const about = (seq, upto = Number.POSITIVE_INFINITY) =>
    events.filter((event) => event.data.message_seq === seq && event.seq < upto);
  for (const { data } of events.filter(({ type }) => type === "work.held")) {
    const history = about(data.message_seq);
    const start = history.find(({ type }) => type === "work.released");
    const isWaived = history.some(({ type }) => type === "work.waived");
    for (const before of start ? data.after_seqs : []) {
      const isOver = ({ data: { status } }) =>
        (isWaived ? /^(?!pending|accepted)./ : /^(answered|done)$/).test(status ?? "");
      assert(about(before, start.seq).some(isOver), `the work at ${data.message_seq} has started early`);
    }
    if (!data.is_offer) continue;
    assert(
      history.filter((event) => /^(answered|done)$/.test(event.data.status)).length <= 1,
      "an offer was done twice",
    );
    const moves = history.map(
      ({ type }) => ({ "work.released": "o", "work.taken": "t", "work.returned": "o" })[type] ?? "",
    );
    assert(!/^t|tt/.test(moves.join("")), "an offer was taken that was not on offer");
  }
}

/** Once time has passed, held work is with a live taker, waits for open work, is being offered, or is a need. */
export async function checkHeldWork(world) {
  checkHistory(world);
  world.kill(world.pick(AGENTS));
  for (const _ of AGENTS) {
    world.now += 1_000_000;
    await world.call("director", "listWork");
  }
  world.now += 1_000_000;
  const { needs } = await world.call("director", "overview");
  const { work } = await world.call("director", "listWork");
  const isNeed = ({ from }) =>
    world.dismissed.has(from) || needs.some(({ agent, text }) => agent === from && /on offer|cannot start/.test(text));
  const isAnyoneAtIt =
    rows(
      world,
      "SELECT 1 FROM held WHERE taker IS NOT NULL UNION SELECT 1 FROM invitations WHERE time >= ?",
      new Date(world.now - 60_000).toISOString(),
    ).length > 0;
  for (const piece of work) {
    const { id, status, after } = piece;
    const isWaiting = after.some((before) => work.some((other) => other.id === before.id));
    const isMoving = { waiting: isWaiting, blocked: isNeed(piece), offered: isNeed(piece) || isAnyoneAtIt }[status];
    assert(isMoving ?? true, `${id} is ${status}, and stranded`);
  }
  const withDead = `SELECT seq FROM held h WHERE taker IS NOT NULL
    AND EXISTS (SELECT 1 FROM sessions WHERE agent = taker AND ended_seq > h.since_seq)
    AND NOT EXISTS (SELECT 1 FROM sessions WHERE agent = taker AND ended_at IS NULL)`;
  assert.deepEqual(rows(world, withDead), [], "work is stranded with a taker that has gone");
}
