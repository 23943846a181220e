// The histories that cost queries the most, and the calls to try on each.
import { writeHistory } from "../history.mjs";

const REQUEST = { type: "request" };

/** Each adds one item to a history. Agent 0 writes to agent 1, whose mailbox fills, and agent 9 gets no mail. */
export const SHAPES = {
  "one long thread": ({ send, ids }, first, n) =>
    send(ids[n % 2], ids[1 - (n % 2)], `needle ${n}`, { thread_seq: first.seq, reply_to_seq: first.seq }),
  "many open requests": ({ send, ids }, _first, n) => send(ids[0], n % 2 ? ids[1] : "director", `needle ${n}`, REQUEST),
  "many past sessions": ({ append, send, ids }, _first, n) => {
    const { id } = append("session.started", "system", { agent: ids[1], harness: "codex", key: `codex:${n}` });
    if (n % 5 === 0) send(ids[0], ids[1], `needle ${n}`, REQUEST);
    append("session.ended", "system", { session: id, agent: ids[1], reason: "closed" });
  },
  "many versions": ({ append, ids }, _first, n) =>
    append("board.written", ids[0], { scope: "global", key: "plan", version: n + 1 }, { value: `needle ${n}` }),
  "a full mailbox": ({ send, ids }, _first, n) => send(ids[0], ids[1], `needle ${n}`),
};

/** Writes an export, and gives its file and the id of its first message. */
export function writeShape(folder, shape, size) {
  let id;
  const file = writeHistory(folder, 1, (_n, first, writer) => {
    id = first.id;
    for (let n = 0; n < size; n++) SHAPES[shape](writer, first, n);
  });
  return { file, id };
}

/** Each is an operation, its caller and its input. A query that is not here is called by the director with none. */
export function callsOn(id, size) {
  return [
    ["inbox", "agent-1", { peek: true }],
    ["inbox", "agent-1", { at: size }],
    ["unread", "agent-1", {}],
    ["read", "agent-1", { id, thread: true, peek: true }],
    ["search", "agent-1", { query: "needle" }],
    ["search", "agent-9", { query: "needle", since: "1h" }],
    ["boardRead", "agent-1", { scope: "global" }],
    ["boardRead", "agent-1", { scope: "global", key: "plan", history: true }],
    ["listThreads", "agent-1", {}],
    ["listThreads", "agent-9", {}],
    ["listThreads", "director", { open: true }],
    ["inspect", "director", { id }],
    ["inspect", "director", { id: "agent-1" }],
    ["inspect", "director", { id: "ZZZZZZZZ" }],
    ["log", "agent-9", {}],
    ["log", "director", { agent: "agent-9" }],
    ["log", "director", { thread: id }],
    ["exportPage", "agent-9", {}],
    ["listSealed", "director", { folder: "requests" }],
    ["readSealed", "director", { id: "ZZZZZZZZ" }],
    ["whoami", "agent-1", {}],
    ["wait", "agent-1", { timeout_s: 0 }],
    ["reply", "agent-1", { id, body: "Done", outcome: "done" }],
  ];
}

/** These use the history up, so each is called once, in this order. */
export const LAST_CALLS = [
  ["read", "agent-0", (id) => ({ id, thread: true })],
  ["reassign", "director", () => ({ from: "agent-1", to: "agent-2" })],
  ["ack", "agent-2", () => ({ all: true })],
  ["retire", "director", () => ({ agents: ["agent-2"] })],
];

export function withEveryQuery(calls, methods) {
  const others = Object.keys(methods).filter(
    (name) => methods[name].kind === "query" && !calls.some(([called]) => called === name),
  );
  return [...calls, ...others.map((name) => [name, "director", {}])];
}

/** Where a shape has no such key or id, the refusal is the answer. */
export function unlessNotFound(error) {
  if (error.code !== "not_found") throw error;
}
