import { expect, test } from "vitest";
import { LIMITS } from "../../src/limits.js";
import { fakeClock, HANDOFF, sandbox } from "../support/sandbox.js";

test.each([248, 500])("a handoff of 100 paths of %i characters hides no mail and no path", async (length) => {
  const box = sandbox();
  const cwd = box.repository("api");
  const [alice, bob] = await Promise.all(
    ["alice", "bob"].map((name) => box.mcp({ cwd, env: { POSTBOOK_AGENT: name } })),
  );
  await bob.call("whoami");
  const paths = Array.from({ length: 100 }, (_, n) => `${100 + n}${"/abcdefghi".repeat(50)}`.slice(0, length));
  await alice.call("reserve", { paths });
  const { id } = await alice.call("handoff", { to: "bob", ...HANDOFF, reservations: paths });
  await alice.call("send", { to: "bob", body: "A note" });

  const { messages, unread } = await bob.call("inbox");
  expect([messages.length, unread]).toEqual([2, 0]);
  const [offered, listed] = [[...messages[0].reservations], []];
  for (let [message] = messages; message.read_cursor; ) {
    [message] = (await bob.call("read", { id, cursor: message.read_cursor })).messages;
    offered.push(...message.reservations);
  }
  for (let page = null; !page || page.next_cursor; ) {
    page = await bob.call("list_reservations", { cursor: page?.next_cursor });
    expect(JSON.stringify(page).length).toBeLessThanOrEqual(LIMITS.mcpResultCharacters);
    listed.push(...page.reservations.map(({ path }) => path));
  }
  expect([offered.toSorted(), listed]).toEqual([paths, paths]);
});

test("one message stamped a day early hides no other from since", async () => {
  const clock = fakeClock();
  const alice = (await sandbox().bus({ agents: ["alice", "bob"], clock })).as("alice");
  for (const seconds of [1, 1, 1, -86_400, 86_400]) {
    clock.advance(seconds);
    await alice.send({ to: ["bob"], body: "needle" });
  }
  expect((await alice.search({ query: "needle", since: "1h" })).results).toHaveLength(4);
});

test("ack, reassign and retire finish work that takes several commits", async () => {
  const bus = await sandbox().bus({ agents: ["alice", "bob", "carol"] });
  const [alice, director, many] = [bus.as("alice"), bus.as("director"), LIMITS.messagesInCommit + 10];
  for (let n = 0; n < many; n++) await alice.request({ to: ["bob"], topic: `Task ${n}` });
  expect(await director.reassign({ from: "bob", to: "carol" })).toMatchObject({ messages: many });
  expect((await director.retire({ agents: ["carol"] })).retired).toMatchObject([{ pending: many }]);
  expect((await alice.inbox({ peek: true })).pending).toEqual([]);
  const { acked, unread } = await alice.ack({ all: true, retry_key: "all" });
  expect([acked.length, unread]).toEqual([many + 1, 0]);
  expect(await alice.ack({ all: true, retry_key: "all" })).toMatchObject({ acked, duplicate: true });
});

test("erasing a message between two pages of its thread skips none of the others", async () => {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice", "bob"] });
  const alice = bus.as("alice");
  const { id } = await alice.send({ to: "bob", body: "r".repeat(40_000) });
  const replies = [..."abcdef"].map((letter) => letter.repeat(9000));
  for (const body of replies) await alice.reply({ id, body });
  const bob = await box.mcp({ env: { POSTBOOK_AGENT: "bob" } });
  let page = await bob.call("read", { id, thread: true });
  await bus.redact({ id, reason: "A test" });
  const bodies = [];
  while (page.next_offset !== undefined) {
    page = await bob.call("read", { id, thread: true, offset: page.next_offset });
    bodies.push(...page.messages.map(({ body }) => body));
  }
  expect(bodies).toEqual(replies);
});
