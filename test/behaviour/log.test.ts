import { expect, test } from "vitest";
import { refusal, sandbox } from "../support/sandbox.js";

async function conversation() {
  const bus = await sandbox().bus({ agents: ["alice", "bob", "carol"] });
  const request = await bus.as("alice").request({ to: ["bob"], topic: "The secret?", retry_key: "k" });
  await bus.as("bob").inbox();
  await bus.as("bob").reply({ id: request.id, body: "Swordfish" });
  return { bus, request };
}

const types = (events) => events.map(({ type }) => type);

test("the director sees every event, and an agent none of other people's mail", async () => {
  const { bus, request } = await conversation();
  expect(types((await bus.log({ type: "message" })).events)).toEqual([
    "message.sent",
    "message.read",
    "message.sent",
    "message.acknowledged",
  ]);
  expect((await bus.as("bob").log({ type: "message.sent", limit: 1 })).events).toMatchObject([
    { actor_name: "bob", content: { body: "Swordfish" } },
  ]);
  const seen = await bus.as("carol").log();
  expect(types(seen.events)).toContain("agent.registered");
  expect(JSON.stringify(seen)).not.toMatch(/message\.|work\.|secret|Swordfish/);
  expect((await refusal(bus.as("carol").inspect({ id: String(request.seq) }))).code).toBe("not_found");
});

test("paging forwards gives every event once", async () => {
  const { bus } = await conversation();
  const seqs = [];
  for (let page = { position: 0, more: true }; page.more; ) {
    page = await bus.log({ after: page.position, limit: 3 });
    seqs.push(...page.events.map(({ seq }) => seq));
  }
  expect(seqs).toEqual(Array.from({ length: (await bus.verify()).head.seq }, (_, index) => index + 1));
  expect(types((await bus.log({ agent: "carol" })).events)).toEqual(["agent.registered", "agent.moved"]);
  expect((await refusal(bus.log({ type: "mesage" }))).hint).toContain("message.sent");
});

test("inspect tells what became of a message or an agent, and shows no fingerprint", async () => {
  const { bus, request } = await conversation();
  const story = await bus.inspect({ id: request.id.slice(-8) });
  expect(story.message).toMatchObject({ status: "answered" });
  expect(story.event.content).toEqual({ request: { topic: "The secret?" } });
  expect(types(story.history)).toEqual(["message.read", "message.sent", "message.acknowledged", "work.advanced"]);
  expect((await bus.inspect({ id: story.history[0].id })).event.seq).toBe(story.history[0].seq);
  expect(await bus.inspect({ id: "carol" })).toMatchObject({
    agent: { name: "carol" },
    history: [{ type: "agent.moved" }],
  });
});
