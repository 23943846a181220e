import { once } from "node:events";
import fc from "fast-check";
import { expect, test } from "vitest";
import { EVENT_VERSIONS } from "../../src/events/catalog.js";
import { thisProcess } from "../../src/machine/processes.js";
import * as OPERATIONS from "../../src/operations/catalog.js";
import { PROJECTIONS } from "../../src/projections/catalog.js";
import { rowsOf } from "../../src/projections/runner/compare.js";
import { NAMES, randomCalls } from "../support/random-calls.js";
import { fakeClock, refusal, sandbox } from "../support/sandbox.js";

const TABLES = PROJECTIONS.flatMap(({ tables }) => tables);

function snapshot(bus) {
  const { connection } = bus.door.runtime.store;
  return Object.fromEntries(TABLES.map((table) => [table, [...rowsOf(connection, table)]]));
}

async function play(bus, cwd, { operation, as, input }) {
  const visible = (await bus.as(as).log({ type: "message.sent", limit: 5 })).events.reverse();
  const resolved = Object.entries(input).map(([field, value]) => [
    field,
    value.back === undefined ? value : visible[value.back % visible.length]?.id,
  ]);
  const isOfSession = OPERATIONS[operation].access === "session";
  const session = isOfSession || operation === "checkIn" ? { harness: "terminal", key: as } : undefined;
  const caller = { surface: "library", cwd, session, activity: { waker: { path: "plugin", process: thisProcess() } } };
  const call = (name, given) => bus.door.call(OPERATIONS[name], { as, ...given }, caller);
  const { outcome, ...given } = Object.fromEntries(resolved);
  const { wake } = await call(operation, operation === "nextWake" ? given : { outcome, ...given });
  if (wake) await call("reportWake", { upto_seq: wake.upto_seq, outcome: outcome ?? "delivered" });
}

test("after any sequence of operations, a replay equals the live tables", { timeout: 240_000 }, async () => {
  const seenTypes = new Set();
  await fc.assert(
    fc.asyncProperty(randomCalls, async (calls) => {
      const [box, clock] = [sandbox(), fakeClock()];
      const bus = await box.bus({ agents: NAMES, clock });
      for (const call of calls) {
        clock.advance(call.secondsLater);
        await play(bus, box.root, call).catch((error) => expect(error.code, error.stack).not.toBe("internal"));
      }
      const live = snapshot(bus);
      clock.advance(86_400);
      await bus.replay();
      expect(snapshot(bus)).toEqual(live);
      await bus.verify();

      for (const name of NAMES) {
        const { messages, unread } = await bus.inbox({ as: "director", of: name, limit: 1000 });
        expect(messages).toHaveLength(unread);
      }
      for (const { type } of (await bus.log({ limit: 1000 })).events) seenTypes.add(type);
      await bus.close();
    }),
    { seed: 20260301, numRuns: 25 },
  );
  // The sequences must reach every type of event, apart from those that need git, a server, a relay or time to pass. The simulator has those.
  const isOutOfReach = (type) =>
    /^(log\.upgraded|turn\.|need\.|work\.(?!advanced)|change\.|conflict\.|repository\.aliased|account\.|launch\.|direction\.|sealed\.|team\.launcher)/.test(
      type,
    );
  expect(Object.keys(EVENT_VERSIONS).filter((type) => !seenTypes.has(type) && !isOutOfReach(type))).toEqual([]);
});

async function busWithMail(messages) {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice", "bob"] });
  for (let n = 0; n < messages; n++)
    await bus.as("alice").request({ to: ["bob"], topic: `Question ${n} ${"word ".repeat(500)}` });
  return { box, bus };
}

test.each([
  ["UPDATE receipts SET read_at = 'never'", /receipts of the inbox projection has .*never/],
  ["DELETE FROM work", /work of the threads projection has no row/],
  ["INSERT INTO search (rowid, text, tags) VALUES (999, 'planted', '')", /search projection has .*plant/],
])("verify names the row after %s, and replay repairs it", async (sql, message) => {
  const { box, bus } = await busWithMail(2);
  const live = snapshot(bus);
  box.database().exec(sql);
  expect((await refusal(bus.verify())).message).toMatch(message);
  await bus.replay();
  expect(snapshot(bus)).toEqual(live);
});

test("with every projection dropped, a running process says what to do and a new one rebuilds them", async () => {
  const { box, bus } = await busWithMail(2);
  const live = snapshot(bus);
  box.database().exec(TABLES.map((table) => `DROP TABLE ${table};`).join(""));
  expect(await refusal(bus.as("bob").inbox())).toMatchObject({
    code: "store_damaged",
    hint: expect.stringContaining("postbook replay"),
  });
  expect(await box.json(["unread", "--as", "bob"])).toEqual({ unread: 2 });
  expect(snapshot(bus)).toEqual(live);
});

test("a replay that is killed harms nothing, and the next runs beside a writer and clears up", async () => {
  const { box, bus } = await busWithMail(1500);
  const database = box.database();
  const leftovers = () =>
    database
      .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND (name GLOB '*_new*' OR name GLOB '*_old*')")
      .all();
  const killed = box.start("postbook", ["replay"]);
  await expect.poll(leftovers, { interval: 1 }).not.toEqual([]);
  killed.kill("SIGKILL");
  await once(killed, "exit");
  expect(await bus.as("bob").unread()).toEqual({ unread: 1500 });

  let isRunning = true;
  const replayed = box.json(["replay"]).finally(() => {
    isRunning = false;
  });
  let sent = 0;
  for (; isRunning; sent++) {
    await bus.as("alice").send({ to: ["bob"], body: `Meanwhile ${sent}` });
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  expect((await replayed).events).toBeGreaterThan(1500);
  expect(await bus.as("bob").unread()).toEqual({ unread: 1500 + sent });
  expect((await bus.verify()).ok).toBe(true);
  expect(leftovers()).toEqual([]);
  expect(database.pragma("integrity_check", { simple: true })).toBe("ok");
});
