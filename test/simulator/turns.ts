// What sessions do: turns that end in every way, wakes that fail in every way, and conversations that come and go.
import assert from "node:assert/strict";
import { cursorOf } from "../../src/projections/wakes.js";

const ENDINGS = [
  ...Array(4).fill({ state: "idle" }),
  { state: "interrupted" },
  { state: "failed", error: { text: "Overloaded", is_passing: true } },
  { state: "failed", error: { text: "Not logged in", is_passing: false } },
];

export const sessionOf = async (world, who) => (await world.call(who, "ownSession"))?.session;
export const agentOf = async (world, who) => (await world.call(who, "whoami"))?.agent.id;
const keyOf = (world, who) => world.callerOf(who).session.key;

/** One turn, of which one report may be dropped. */
export async function turn(world, who, isReliable = false) {
  const dropped = !isReliable && world.pick(["start", "end", ...Array(4).fill("none")]);
  await world.hook(who, "boundary", { state: "busy" }, dropped === "start");
  const ending = isReliable ? ENDINGS[0] : world.pick(ENDINGS);
  const isWell = ending.state === "idle";
  const answer = await world.hook(who, isWell ? "turn_end" : "aside", ending, dropped === "end");
  const [agent, noticed] = [answer && (await agentOf(world, who)), world.noticed.get(keyOf(world, who))];
  if (isWell && noticed && noticed.agent === agent)
    world.chances.set(agent, Math.max(noticed.upto_seq, world.chances.get(agent) ?? 0));
  if (answer?.wants_last_words) await world.call(who, "noteLastWords", { words: "What now?" });
  if (answer?.wake) await deliver(world, who, answer.wake, "delivered", isReliable, { state: "busy" });
}

async function deliver(world, who, { upto_seq }, outcome, isReliable, report) {
  await world.call(who, "reportWake", { upto_seq, outcome }, report);
  if (outcome === "failed") return;
  // Even a session that starts no turn has the notice before it in its next.
  const { agent } = cursorOwner(world, await sessionOf(world, who));
  world.noticed.set(keyOf(world, who), { agent, upto_seq });
  if (isReliable || world.chance(0.8)) await turn(world, who, isReliable);
}

function cursorOwner(world, session) {
  const { database } = world.door.runtime.store.connection;
  return database.prepare("SELECT agent FROM sessions WHERE id = ?").get(session?.id ?? "") ?? {};
}

/** A waker's one attempt, in which it may die, fail, or deliver to a session that does not react. Says whether it had a lease. */
export async function wake(world, who, isReliable = false) {
  const leased = (await world.call(who, "nextWake", { path: "plugin", budget: 3 }))?.wake;
  if (leased && (isReliable || world.chance(0.8)))
    await deliver(
      world,
      who,
      leased,
      isReliable ? "delivered" : world.pick(["delivered", "stored", "failed"]),
      isReliable,
    );
  return leased !== undefined;
}

/** `waking` is true: the waker gets its lease at once, unless an earlier wake is still on its way. */
export async function checkWaking(world, name) {
  const session = await sessionOf(world, name);
  if (session?.agent !== name) return;
  const { state } = cursorOf(world.door.runtime.store.tables, cursorOwner(world, session).agent);
  // Its first look may only find that an earlier wake was lost.
  const isLeased = (await wake(world, name)) || (await wake(world, name));
  assert(isLeased || /^(leased|delivered|stored|failed)$/.test(state), `${name} was said to be waking`);
}

export async function clear(world, who) {
  world.conversations.set(world.callerOf(who).session.process.pid, `c${++world.serial}`);
  world.noticed.delete(keyOf(world, who));
  await world.hook(who, "start", { state: "idle" });
}

/** Sessions with no fixed name, all in one folder: a blank one, a resumed one, a prompt, a kill, or a try at waking one. */
export async function visit(world) {
  const { visitors, owners } = world;
  const visitor = world.pick(visitors);
  const act =
    visitor && visitors.length < 3
      ? world.pick(["start", "start", "prompt", "kill", "kill", "wake"])
      : visitor
        ? "kill"
        : "start";
  if (act === "kill") {
    world.dead.add(visitor.process.pid);
    visitors.splice(visitors.indexOf(visitor), 1);
  } else if (act === "prompt") {
    await world.hook(visitor, "boundary", { state: "busy" });
    await world.hook(visitor, "turn_end", { state: "idle" });
    owners.set(visitor.conversation, await agentOf(world, visitor));
  } else if (act === "wake") await checkUnprompted(world, visitor);
  else await arrive(world);
  for (const each of visitors.filter(({ conversation }) => owners.has(conversation)))
    assert.equal(await agentOf(world, each), owners.get(each.conversation), "a conversation has another's agent");
}

async function arrive(world) {
  const { visitors, owners } = world;
  const ended = [...owners.keys()].filter((id) => !visitors.some(({ conversation }) => conversation === id));
  const resumed = world.chance(0.5) ? world.pick(ended) : undefined;
  const process = { boot: "b", namespace: "n", pid: ++world.serial, started: "0" };
  const visitor = {
    harness: "claude-code",
    key: `claude:${process.pid}`,
    process,
    conversation: resumed ?? `v${process.pid}`,
  };
  visitors.push(visitor);
  const { context } = await world.hook(visitor, "start", { state: "idle" });
  const { agent, inherited } = await world.call(visitor, "whoami");
  assert(resumed || !inherited || context.includes("inherited"), "a name was inherited in silence");
  if (!resumed && !inherited) owners.set(visitor.conversation, agent.id);
}

async function checkUnprompted(world, visitor) {
  const { agent, inherited } = await world.call(visitor, "whoami");
  const { events } = await world.call("director", "log", { type: "session.started", limit: 1000 });
  const start = events.findLast(({ data }) => data.key === visitor.key);
  const neighbours = events.filter(
    ({ seq, data }) => seq < start.seq && data.harness === "claude-code" && data.agent !== agent.id,
  );
  if (!inherited || neighbours.length === 0) return;
  await world.call("director", "send", { to: agent.name, body: "For whoever that is" });
  assert(!(await wake(world, visitor)), "a session that only inherited its name was woken");
}
