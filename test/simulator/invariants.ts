import assert from "node:assert/strict";
import picomatch from "picomatch";
import { agentOf, sessionOf, turn, wake } from "./turns.js";
import { AGENTS } from "./world.js";

const FILES = ["src/a.ts", "src/b.ts", "src/a.md", "src/b.md", "docs/a.md", "docs/b.md", "docs/b.ts"];
const matchers = new Map();

function covers(pattern, file) {
  if (!matchers.has(pattern)) matchers.set(pattern, picomatch(pattern === "src" ? "src/**" : pattern));
  return matchers.get(pattern)(file);
}

const rows = (world, sql) => world.door.runtime.store.connection.database.prepare(sql).all();

/** It reads the table itself, and so also sees what is overdue or abandoned. */
export function checkReservations(world) {
  const leases = rows(world, "SELECT agent, path, shared FROM leases");
  for (const file of FILES) {
    const holding = leases.filter(({ path }) => covers(path, file));
    const isExclusive = holding.some(({ shared }) => !shared);
    assert(!isExclusive || new Set(holding.map(({ agent }) => agent)).size === 1, `${file} has two holders`);
  }
}

export function eventsOf(world) {
  const sql = "SELECT events.*, CAST(bytes AS TEXT) AS text FROM events LEFT JOIN contents USING (seq) ORDER BY seq";
  return rows(world, sql).map((event) => ({ ...event, data: JSON.parse(event.data) }));
}

/** Each confirmed text is in the log once, and each message is in the mailbox of whoever it was last given to. */
export function checkMail(world) {
  const events = eventsOf(world);
  const redacted = events.flatMap(({ type, data }) => (type === "content.redacted" ? data.seqs : []));
  const messages = events.filter(({ type }) => type === "message.sent");
  for (const [text, { id }] of world.confirmed) {
    const found = messages.filter(
      (message) => message.text.includes(`"${text}"`) || (message.id === id && redacted.includes(message.seq)),
    );
    assert.deepEqual(
      found.map((message) => message.id),
      [id],
      `${text} was lost or doubled`,
    );
  }
  const owners = new Map(
    messages.map(({ seq, data }) => [seq, new Set(data.recipients.filter((to) => !to.includes("@")))]),
  );
  for (const { type, data } of events) {
    for (const seq of type === "message.reassigned" ? data.message_seqs : [])
      if (owners.get(seq).delete(data.from)) owners.get(seq).add(data.agent);
    for (const agent of type === "work.released" ? data.recipients : type === "work.taken" ? [data.agent] : [])
      owners.get(data.message_seq).add(agent);
  }
  const expected = [...owners].flatMap(([seq, agents]) => [...agents].map((agent) => `${seq} ${agent}`));
  const held = rows(world, "SELECT message_seq || ' ' || agent AS receipt FROM receipts").map(({ receipt }) => receipt);
  assert.deepEqual(held.sort(), expected.sort(), "a mailbox has lost or gained mail");
  const miscounted =
    "SELECT agent FROM (SELECT agent, unread, max(seq) FROM unread_counts GROUP BY agent) c WHERE unread != (SELECT count(*) FROM receipts WHERE agent = c.agent AND read_at IS NULL)";
  assert.deepEqual(rows(world, miscounted), [], "an unread count is wrong");
}

/** Does what only a person can do, if the overview has asked for it. */
async function actAsPerson(world, agent) {
  const { activity, retry_at, owed_seq, is_requested, unread, agent: name } = (await sessionOf(world, agent)) ?? {};
  if (activity !== "interrupted" && (activity !== "failed" || retry_at)) return;
  const { needs } = await world.call("director", "overview");
  const isShown = needs.some((need) => need.agent === name && need.kind === activity);
  assert(
    isShown || world.dismissed.has(name) || owed_seq === null || is_requested,
    `${name} is ${activity} with ${unread} unread, and that is no need`,
  );
  if (isShown || world.dismissed.has(name)) await turn(world, agent, true);
}

/**
 * Once nothing holds wakes back, a model has had the chance to read all direct mail that is still unread, or the
 * director has been told. No hook sets a session's state right beforehand, so one that was dropped has to heal.
 */
export async function checkWakes(world) {
  await world.call("director", "pauseWaking", { paused: false });
  const names = [];
  for (const agent of AGENTS) {
    await world.hook(agent, "aside");
    const session = await sessionOf(world, agent);
    if (session && (await world.call("director", "setWaking", { agent: session.id, enabled: true })))
      names.push([agent, await agentOf(world, agent), session.id]);
  }
  for (let round = 0; round < 6; round++) {
    world.now += 100_000_000;
    for (const [agent] of names) await actAsPerson(world, agent).then(() => wake(world, agent, true));
  }
  const events = eventsOf(world);
  const unread = new Set(
    rows(world, "SELECT message_seq || ' ' || agent AS key FROM receipts WHERE read_at IS NULL").map(({ key }) => key),
  );
  for (const [agent, id, session] of names) {
    const isGivenUp = (event) => event.type === "wake.failed" && event.data.is_final && event.session === session;
    const upto = Math.max(world.chances.get(id) ?? 0, ...events.filter(isGivenUp).map(({ data }) => data.upto_seq));
    const isDirect = ({ type, actor, data }) =>
      type === "message.sent" &&
      !data.audiences &&
      data.notice !== "lapsed" &&
      !data.quiet &&
      actor !== id &&
      data.recipients.includes(id);
    const owed = events.filter((event) => isDirect(event) && event.seq > upto && unread.has(`${event.seq} ${id}`));
    assert.deepEqual(
      owed.map(({ seq }) => seq),
      [],
      `${agent} was owed a wake`,
    );
  }
  const abandoned = events.filter(({ type, data }) => type === "wake.failed" && data.is_final);
  assert(
    abandoned.every(({ seq }) => events[seq]?.data.notice === "wake"),
    "a wake was given up in silence",
  );
}
