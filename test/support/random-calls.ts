import fc from "fast-check";
import * as OPERATIONS from "../../src/operations/catalog.js";
import { HANDOFF } from "./sandbox.js";

export const NAMES = ["ann", "ben", "cy"];

const name = fc.constantFrom(...NAMES, "director");
const address = fc.oneof(
  { weight: 5, arbitrary: name },
  { weight: 1, arbitrary: fc.constantFrom("repo:.", "team:t", "work:w#1", "all", "nobody") },
);
const to = fc.array(address, { minLength: 1, maxLength: 2 });
const text = fc.oneof(
  fc.constantFrom("refreshToken", "会議 🚀", "the same words"),
  fc.string({ unit: "binary", maxLength: 12 }),
);
/** Stands for one of the messages that the caller can see, counted from the newest. */
const earlier = fc.nat(4).map((back) => ({ back }));
const some = (fields, ...requiredKeys) => fc.record(fields, { requiredKeys });
const retry_key = fc.constantFrom("k1", "k2");
const paths = fc.array(fc.constantFrom("src", "src/*.ts", "src/a*", "**/*.md"), { minLength: 1, maxLength: 2 });
const key = fc.constantFrom("plan", "api/port");

const INPUTS = {
  send: some(
    {
      to,
      body: text,
      subject: text,
      priority: fc.integer({ min: -1, max: 1 }),
      type: fc.constantFrom("note", "request", "result", "cancel"),
      reply_to: earlier,
      retry_key,
    },
    "to",
    "body",
  ),
  request: some({ to, topic: text }, "to", "topic"),
  handoff: some({ to, reservations: fc.constant(["."]) }, "to").map((input) => ({ ...input, ...HANDOFF })),
  reply: some({ id: earlier, body: text, outcome: fc.constantFrom("done", "progress", "decline") }, "id", "body"),
  ack: fc.oneof(fc.record({ ids: earlier }), fc.constant({ all: true })),
  inbox: some({ limit: fc.integer({ min: 1, max: 3 }), unacked: fc.boolean() }),
  read: some({ id: earlier, thread: fc.boolean() }, "id"),
  setStatus: some(
    { status: fc.constantFrom("idle", "working", "offline"), task: text, work_item: fc.constantFrom("w#1", "") },
    "status",
  ),
  rename: fc.record({ name: fc.constantFrom(...NAMES, "dee") }),
  profile: some({ agent: name, role: fc.constantFrom("lead", ""), charter: text }, "agent"),
  claim: some({ name: fc.constantFrom(...NAMES, "eve"), force: fc.boolean() }, "name"),
  unclaim: fc.constant({}),
  createActor: fc.constant({ name: "tool" }),
  rotateToken: fc.constant({ name: "tool" }),
  redact: fc.record({ id: earlier, reason: fc.constant("Why") }),
  reassign: fc.record({ from: name, to: name }),
  retire: fc.constant({ agents: ["cy"] }),
  restore: fc.constant({ agents: ["cy"] }),
  checkIn: fc.record({ moment: fc.constantFrom("boundary", "turn_end"), wakes: fc.constant(true), budget: fc.nat(2) }),
  nextWake: fc.record({ path: fc.constant("plugin"), budget: fc.nat(2), outcome: fc.constantFrom("stored", "failed") }),
  setWaking: some({ agent: name, enabled: fc.boolean(), reason: text }, "agent", "enabled"),
  wakeNow: fc.record({ agent: name }),
  pauseWaking: fc.record({ paused: fc.constantFrom(true, false, false) }),
  reserve: some(
    {
      paths,
      shared: fc.boolean(),
      queue: fc.constant(true),
      ttl_s: fc.constantFrom(2000, 90_000),
      reason: text,
      retry_key,
    },
    "paths",
    "queue",
  ),
  release: some({ paths }),
  checkFiles: fc.record({ files: fc.constant(["src/a.ts"]), via: fc.constant("commit"), override: fc.boolean() }),
  setStrict: fc.record({ strict: fc.boolean() }),
  boardWrite: fc.oneof(
    some({ key, value: text, if_version: fc.nat(2) }, "key", "value"),
    fc.record({ key, delete: fc.constant(true) }),
  ),
  boardWatch: fc.record({ keys: fc.constant(["**"]), stop: fc.boolean() }),
  defineTeam: some(
    {
      name: fc.constant("t"),
      work_item: fc.constantFrom("w#1", ""),
      slots: fc.subarray([
        { name: "s1", role: "lead" },
        { name: "s2", repo: "." },
      ]),
      replace: fc.boolean(),
    },
    "name",
  ),
  removeTeam: fc.constant({ team: "t" }),
  bindSlot: fc.record({ slot: fc.constant("s1"), session: name, force: fc.boolean() }),
};

/** Calls of every kind by every caller, many of which will be refused. */
export const randomCalls = fc.array(
  fc.oneof(
    ...Object.entries(INPUTS).map(([operation, input]) =>
      fc.record({
        operation: fc.constant(operation),
        as: OPERATIONS[operation].access === "director" ? fc.constant("director") : name,
        input,
        secondsLater: fc.constantFrom(0, 1, 1200, -60),
      }),
    ),
  ),
  { minLength: 40, maxLength: 200, size: "max" },
);
