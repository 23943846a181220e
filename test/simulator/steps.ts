import { startTrial } from "../../src/operations/accounts/entitlement.js";
import { recordDirection } from "../../src/operations/directions/create-direction.js";
import { recordDirectionEnd } from "../../src/operations/directions/direction.js";
import { recordClaim } from "../../src/operations/sealed/claim-address.js";
import { recordArrivals } from "../../src/operations/sealed/pick-up.js";
import { noteKeys } from "../../src/operations/sealed/pinning.js";
import { recordAttempt } from "../../src/operations/sealed/posting.js";
import { recordEndpoint } from "../../src/operations/sealed/selfhost.js";
import { recordExit, recordReady, recordStart, resumeOrchestrators } from "../../src/operations/swarm/supervision.js";
import * as accounts from "../../src/projections/accounts.js";
import { queued } from "../../src/projections/outbox.js";
import { change } from "./changes.js";
import { assign, decide, takeOne } from "./held-work.js";
import { checkOpenWork, dismissOne } from "./open-work.js";
import { checkWaking, clear, turn, visit, wake } from "./turns.js";
import { AGENTS } from "./world.js";

const GLOBS = ["src", "src/*.ts", "src/a*", "**/*.md", "{src,docs}/b.*", "docs/[ab].md"];
const KEYS = ["plan", "api/port"];

/** Mail with a text that no other has, so that it can be counted afterwards. */
const mail = (operation, fill) => async (world, who) => {
  const text = `text${++world.serial}`;
  const sent = await world.callSurely(who, operation, fill(text, world));
  if (!sent) return;
  world.confirmed.set(text, { id: sent.id, recipients: sent.recipients.length });
  world.ids.push(sent.id);
  const [{ name, delivery } = {}] = sent.recipients;
  if (delivery === "waking" && world.sessions.has(name) && world.chance(0.5)) await checkWaking(world, name);
};
const byAgent = (operation, fill) => (world, who) => world.callSurely(who, operation, fill?.(world));
const byDirector = (operation, fill) => (world) => world.callSurely("director", operation, fill(world));
const recent = (world) => world.pick(world.ids.slice(-6)) ?? "00000000";
const address = (world) => world.pick([...AGENTS, ...AGENTS, "director", "repo:.", "team:t", "work:w#1"]);

/** What a server does to one launch, without the process. */
async function supervise(world) {
  const id = world.pick((await world.call("director", "listLaunches"))?.launches ?? [])?.id ?? "";
  const process = { machine: "m", boot: "b", namespace: "n", pid: -1 - Math.floor(world.serial / 40), started: "0" };
  await world.apply(recordStart, { id, process, server: process, sessionKey: `terminal:${id}` });
  await world.apply(recordReady, id);
  if (world.chance(0.3)) await world.apply(recordExit, { id, cause: "exited", status: 1, why: "Simulated" });
  if (world.chance(0.1)) world.dead.add(process.pid);
  await world.apply(resumeOrchestrators);
}

/** What git's side of a direction logs. */
async function direct(world) {
  const [made] = (await world.call("director", "listDirections")).directions;
  const folders = { worktree: "/simulated-d", branch: "direction/d", base: "main", origin: "/simulated" };
  if (!made)
    return world.apply(recordDirection, {
      name: "d",
      ...folders,
      place: await world.door.runtime.locate("/simulated"),
    });
  const type = world.pick(["direction.merged", "direction.removed"]);
  return world.apply(recordDirectionEnd, { type, data: { direction: made.id, commit: "c0ffee" } });
}

async function useAccount(world) {
  for (const { id } of accounts.all(world.door.runtime.store.tables)) await world.apply(startTrial, id);
}

const OUTSIDER = "sam@post.example.com";
const keysOf = (key) => ({ sign_pub: key, box_pub: key });

/** What the exchange with a relay logs, with keys that change, posts that fail and envelopes that come twice. */
async function exchange(world, who) {
  const { id } = (await world.call(who, "whoami"))?.agent ?? { id: "director" };
  const address = `${id.toLowerCase()}@post.example.com`;
  await world.apply(recordClaim, { address, ...keysOf("own") }, id);
  await world.apply(recordEndpoint, { address, endpoint: "https://example.com" });
  await world.apply(noteKeys, {
    address: OUTSIDER,
    keys: keysOf(world.pick(["a", "a", "a", "b"])),
    firstTrust: "known",
  });
  await world.callSurely(who, "request", { to: OUTSIDER, topic: "Outward" });
  for (const posting of queued(world.door.runtime.store.tables))
    await world.apply(recordAttempt, { ...posting, cause: world.pick([undefined, "unreachable", "unknown_address"]) });
  const wire = { id: "i", thread: "t", kind: world.pick(["message", "task_request", "reply"]), in_reply_to: null };
  const data = {
    to: address,
    from: OUTSIDER,
    signer: world.pick(["a", "a", "b", null]),
    digest: `d${world.serial % 7}`,
  };
  await world.apply(recordArrivals, [{ type: "sealed.received", data, content: { body: "Inward", wire } }]);
  await world.door.runtime.settle();
}

/** Each step, with how often it comes. */
export const STEPS = [
  [8, mail("send", (body, w) => ({ to: address(w), body, priority: w.pick([0, 0, 1]) }))],
  [1, mail("send", (body, w) => ({ to: w.pick(AGENTS), body, type: "cancel", reply_to: recent(w) }))],
  [4, mail("request", (topic, w) => ({ to: address(w), topic }))],
  [
    4,
    mail("handoff", (objective, w) => ({
      to: w.pick(AGENTS),
      objective,
      state: "s",
      verification: "v",
      next_action: "n",
      reservations: w.pick([[], ["."]]),
    })),
  ],
  [5, mail("reply", (body, w) => ({ id: recent(w), body, outcome: w.pick(["done", "progress", "decline"]) }))],
  [3, byAgent("inbox", (w) => ({ limit: w.pick([1, 5]) }))],
  [1, byAgent("read", (w) => ({ id: recent(w), thread: true }))],
  [6, byAgent("ack", (w) => (w.chance(0.8) ? { ids: [recent(w)] } : { all: true }))],
  [1, byAgent("wait", (w) => ({ request: recent(w), timeout_s: 0 }))],
  [1, byAgent("search", (w) => ({ query: `text${w.serial - 3}` }))],
  [1, byAgent("setStatus", (w) => ({ status: "working", task: `task${w.serial}`, work_item: w.pick(["w#1", ""]) }))],
  [
    10,
    byAgent("reserve", (w) => ({
      paths: w.chance(0.3) ? [w.pick(GLOBS), w.pick(GLOBS)] : [w.pick(GLOBS)],
      shared: w.chance(0.2),
      queue: w.chance(0.5),
      ttl_s: w.pick([60, 3600]),
    })),
  ],
  [3, byAgent("release")],
  [2, byAgent("checkFiles", (w) => ({ files: ["src/a.ts"], via: "commit", override: w.chance(0.5) }))],
  [
    3,
    byAgent("boardWrite", (w) => ({
      key: w.pick(KEYS),
      ...(w.chance(0.3) ? { delete: true } : { value: `value${w.serial}` }),
    })),
  ],
  [2, byAgent("boardWatch", (w) => ({ keys: ["**"], stop: w.chance(0.4) }))],
  [1, byAgent("leave")],
  [5, (world, who) => turn(world, who)],
  [1, clear],
  [8, (world, who) => wake(world, who)],
  [10, visit],
  [2, (world, who) => world.kill(who)],
  [5, (world) => (world.now += world.pick([1, 30, 30, 1900, 4000, -90, 90_000]) * 1000)],
  [1, byDirector("reassign", (w) => ({ from: w.pick(AGENTS), to: w.pick(AGENTS) }))],
  [1, byDirector("retire", (w) => ({ agents: [w.pick(AGENTS)] }))],
  [1, byDirector("release", (w) => ({ of: w.pick(AGENTS) }))],
  [
    1,
    byDirector("defineTeam", (w) => ({
      name: "t",
      work_item: w.pick(["w#1", ""]),
      slots: [{ name: w.pick(["s1", "s2"]), charter: "c" }],
      replace: true,
    })),
  ],
  [1, byDirector("createActor", () => ({ name: "tool" }))],
  [0.5, byDirector("rotateToken", () => ({ name: "tool" }))],
  [1, byDirector("createAccount", () => ({ name: "sam" }))],
  [1, byDirector("rotateAccount", () => ({ name: "sam" }))],
  [0.3, byDirector("setSubscription", (w) => ({ name: "sam", status: w.pick(["active", "canceled"]) }))],
  [0.3, useAccount],
  [0.3, byDirector("removeTeam", () => ({ team: "t" }))],
  [0.5, byDirector("bindSlot", (w) => ({ slot: "s1", session: w.pick(AGENTS), force: true }))],
  [0.3, byDirector("rename", (w) => ({ agent: "s2", name: `s${w.serial}` }))],
  [0.3, byDirector("setStrict", (w) => ({ strict: w.chance(0.5) }))],
  [1, byDirector("setWaking", (w) => ({ agent: w.pick(AGENTS), enabled: w.chance(0.5) }))],
  [1, byDirector("pauseWaking", (w) => ({ paused: w.chance(0.4) }))],
  [0.5, byDirector("wakeNow", (w) => ({ agent: w.pick(AGENTS) }))],
  [0.5, byDirector("startSwarm", () => ({ task: "Build it" }))],
  [1.5, byDirector("stopWorker", (w) => ({ name: w.pick(["orchestrator", "fixer"]) }))],
  [1.5, byDirector("allowLaunch", (w) => ({ team: "t", actor: "tool", allowed: w.chance(0.7) }))],
  [
    1,
    (w) =>
      w.callSurely("director", "dispatch", {
        as: "orchestrator",
        role: "fixer",
        task: `task${w.serial}`,
        depends_on: w.pick([[], ["fixer"], ["plan"]]),
      }),
  ],
  [1.5, supervise],
  [1, direct],
  [4, change],
  [7, assign],
  [7, takeOne],
  [2, decide],
  [2, exchange],
  [0.5, byDirector("setTrust", (w) => ({ address: OUTSIDER, trust: w.pick(["known", "unknown", "blocked"]) }))],
  [0.3, byDirector("upgradeBackend", () => ({}))],
  [3, (world) => checkOpenWork(world, 300)],
  [0.3, dismissOne],
  [0.3, (world) => world.call("director", "redact", { id: recent(world), reason: "Simulated" })],
  [
    0.3,
    (world) =>
      world.call("director", "replay", {
        projections: [world.pick(["inbox", "threads", "reservations", "wakes", "search"])],
      }),
  ],
];
