import { join } from "node:path";
import { expect, test } from "vitest";
import { EVENT_VERSIONS } from "../../src/events/catalog.js";
import { sandbox } from "../support/sandbox.js";
import { simulate } from "./simulate.js";

const [FIRST, LAST] = (process.env.POSTBOOK_TEST_SEEDS ?? "1-100").split("-").map(Number);

async function eachSeed(first, last, options) {
  const home = join(sandbox().root, "simulated");
  const types = new Set();
  for (let seed = first; seed <= last; seed++)
    for (const { type } of await simulate(seed, home, options)) types.add(type);
  return types;
}

test(`seeds ${FIRST} to ${LAST} keep every invariant`, { timeout: 2000 * (LAST - FIRST + 60) }, async () => {
  const types = await eachSeed(FIRST, LAST);
  const unreached = Object.keys(EVENT_VERSIONS).filter((type) => !types.has(type));
  expect(LAST - FIRST < 99 ? [] : unreached).toEqual([]);
});

/** Makes the statements that match do nothing, or find nothing. */
const breaking = (method, pattern, result) => (runtime) => {
  const { tables } = runtime.store;
  const original = tables[method].bind(tables);
  tables[method] = (sql, ...values) => (pattern.test(sql) ? result : original(sql, ...values));
};

test.each([
  [
    "retry keys that are forgotten",
    (runtime) => Object.assign(runtime.store.retries, { find: () => {}, remember: (_actor, drafts) => drafts }),
    /doubled|immutable/,
  ],
  [
    "mail that reaches no mailbox",
    breaking("run", /INSERT INTO \{receipts\}/, 0),
    /mailbox|undefined|said to be waking|stalled in silence/,
  ],
  ["an overlap that goes unseen", breaking("all", /SELECT id, path, exact/, []), /two holders/],
  ["wakes that are never owed", breaking("get", /max\(due\)/, undefined), /owed a wake|said to be waking/],
  [
    "conversations that are forgotten",
    breaking("value", /SELECT agent FROM \{conversations\}/, undefined),
    /another's agent/,
  ],
  ["work that starts early", breaking("run", /INSERT INTO \{prerequisites\}/, 0), /started early/],
  ["work that stays with a dead taker", breaking("all", /min\(since_seq\)/, []), /stranded/],
  ["owed work that goes unseen", breaking("all", /AS is_read/, []), /stalled in silence/],
  ["a lost turn that goes unseen", breaking("column", /due > 0/, []), /owed a wake/],
  [
    "a projection that differs from its replay",
    breaking("run", /UPDATE \{agents\} SET status = :status/, 0),
    /where a replay gives/,
  ],
])("it catches %s, and names the seed", async (_fault, plant, message) => {
  await expect(eachSeed(1, 30, { plant })).rejects.toThrow(new RegExp(`^Seed \\d+: .*(${message.source})`, "s"));
});
