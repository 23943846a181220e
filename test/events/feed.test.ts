import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { refusal, sandbox } from "../support/sandbox.js";

test("a listener gets its projection's changes from other processes, once and in order", async () => {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice", "bob"] });
  const [inbox, roster, errors] = [[], [], []];
  bus.on(
    "inbox",
    () => JSON.parse("a listener's own fault"),
    (error) => errors.push(error),
  );
  const stop = bus.on("inbox", (change) => inbox.push(change));
  bus.on("roster", ({ type }) => roster.push(type));

  const sent = await Promise.all([1, 2, 3].map((n) => box.json(["send", "bob", `secret ${n}`, "--as", "alice"])));
  await expect.poll(() => inbox.map(({ seq }) => seq)).toEqual(sent.map(({ seq }) => seq).sort((a, b) => a - b));
  expect(inbox[0]).toMatchObject({ projection: "inbox", type: "message.sent" });
  expect(JSON.stringify(inbox)).not.toContain("secret");
  expect(errors).toHaveLength(3);

  stop();
  await box.json(["inbox", "--as", "bob"]);
  await box.json(["status", "working", "--as", "bob"]);
  await expect.poll(() => roster).toEqual(["agent.status_set"]);
  expect(inbox).toHaveLength(3);
});

test("a change still arrives when the doorbell does not ring", async () => {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice", "bob"] });
  const seen = [];
  bus.on("inbox", ({ id }) => seen.push(id));
  rmSync(join(box.home, "doorbell"));
  const { id } = await box.json(["send", "bob", "Hello", "--as", "alice"]);
  await expect.poll(() => seen).toEqual([id]);
});

test("closing the bus ends its waits and finishes its writes", async () => {
  const box = sandbox();
  const bus = await box.bus({ agents: ["alice", "bob"] });
  const waited = refusal(bus.as("alice").wait({ timeout_s: 3600 }));
  const sent = bus.as("alice").send({ to: ["bob"], body: "Last words" });
  await bus.close();
  expect((await waited).code).toBe("cancelled");
  expect((await box.json(["inbox", "--as", "bob"])).messages).toMatchObject([{ id: (await sent).id }]);
  expect((await refusal(bus.as("alice").inbox())).code).toBe("store_unavailable");
});
