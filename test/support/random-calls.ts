import fc from "fast-check";
import { HANDOFF } from "./sandbox.js";

export const NAMES = ["ann", "ben", "cy"];

const name = fc.constantFrom(...NAMES, "director");
const address = fc.oneof(
  { weight: 5, arbitrary: name },
  { weight: 1, arbitrary: fc.constantFrom("repo:.", "work:w#1", "all", "nobody") },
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
  handoff: to.map((addresses) => ({ to: addresses, ...HANDOFF })),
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
};

/** Calls of every kind by every caller, many of which will be refused. */
export const randomCalls = fc.array(
  fc.oneof(
    ...Object.entries(INPUTS).map(([operation, input]) =>
      fc.record({ operation: fc.constant(operation), as: name, input, secondsLater: fc.constantFrom(0, 1, 1200, -60) }),
    ),
  ),
  { minLength: 10, maxLength: 60, size: "max" },
);
