import { expect, test } from "vitest";
import * as OPERATIONS from "../../src/operations/catalog.js";
import { fakeClock, sandbox } from "../support/sandbox.js";

test("work is stale after 15 minutes pending", async () => {
  const clock = fakeClock();
  const alice = (await sandbox().bus({ agents: ["alice", "bob"], clock })).as("alice");
  const { id } = await alice.request({ to: ["bob"], topic: "Ready?" });
  clock.advance(15 * 60 - 1);
  expect((await alice.inbox()).pending).toMatchObject([{ stale: false }]);
  clock.advance(1);
  expect((await alice.inbox()).pending).toMatchObject([{ stale: true }]);
  expect((await alice.read({ id })).messages).toMatchObject([{ status: "pending", stale: true }]);
});

test("over MCP an identical send is a repeat for 60 s, while the first is unread", async () => {
  const clock = fakeClock();
  const bus = await sandbox().bus({ agents: ["alice", "bob"], clock });
  const { send } = OPERATIONS;
  const caller = { surface: "mcp", session: { harness: "mcp", key: "k" } };
  const isRepeat = async () => (await bus.door.call(send, { as: "alice", to: "bob", body: "Hi" }, caller)).duplicate;

  expect(await isRepeat()).toBe(false);
  clock.advance(59);
  expect(await isRepeat()).toBe(true);
  clock.advance(1);
  expect(await isRepeat()).toBe(false);
  await bus.as("bob").inbox();
  expect(await isRepeat()).toBe(false);
  expect((await bus.as("alice").send({ to: ["bob"], body: "Hi" })).duplicate).toBe(false);
});

test("the roster leaves out those who have been offline for a week, and says so", async () => {
  const clock = fakeClock();
  const bus = await sandbox().bus({ agents: ["alice", "bob"], clock });
  clock.advance(7 * 86_400);
  expect(await bus.as("alice").listAgents()).toMatchObject({ agents: [{ name: "alice" }], long_offline: 1 });
  expect((await bus.as("alice").listAgents({ all: true })).agents).toHaveLength(2);
});
