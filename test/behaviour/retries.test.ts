import { expect, test } from "vitest";
import { HANDOFF, refusal, sandbox } from "../support/sandbox.js";

async function pair() {
  const box = sandbox();
  const cwd = box.repository("shop");
  const bus = await box.bus({ agents: ["alice", "bob"], cwd });
  return { box, cwd, alice: bus.as("alice", { cwd }), bob: bus.as("bob", { cwd }) };
}

test("a keyed call that found nothing to do does nothing when it is retried, also after a restart", async () => {
  const { box, cwd, alice, bob } = await pair();
  expect(await bob.ack({ all: true, retry_key: "ack" })).toMatchObject({ acked: [] });
  expect(await bob.release({ retry_key: "release" })).toMatchObject({ released: [] });
  await alice.send({ to: "bob", body: "New" });
  await bob.reserve({ paths: ["a.ts"] });

  for (const again of [bob, (await box.bus()).as("bob", { cwd })]) {
    expect(await again.ack({ all: true, retry_key: "ack" })).toMatchObject({ acked: [], unread: 1, duplicate: true });
    expect(await again.release({ retry_key: "release" })).toMatchObject({ released: [], duplicate: true });
  }
  expect((await refusal(bob.send({ to: "alice", body: "Other", retry_key: "ack" }))).code).toBe("key_conflict");
  expect((await bob.listReservations()).reservations).toHaveLength(1);
});

test("the order of a nested object's fields does not make a retry another call", async () => {
  const { alice } = await pair();
  const handOff = (file) => alice.handoff({ to: "bob", ...HANDOFF, files: [file], retry_key: "k" });
  const { id } = await handOff({ why: "New", path: "a.ts" });
  expect(await handOff({ path: "a.ts", why: "New" })).toMatchObject({ id, duplicate: true });
  expect((await refusal(handOff({ path: "a.ts", why: "Other" }))).code).toBe("key_conflict");
});
