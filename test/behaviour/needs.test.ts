import { expect, inject, test } from "vitest";
import { fromSystem, hookedTeam } from "../support/hooked-team.js";
import { HANDOFF, refusal } from "../support/sandbox.js";

const LASTING = { error: { text: "Bad key sk-123", is_passing: false } };

test("mail to the director is a need until it is answered, acknowledged or dismissed", async () => {
  const { alice, director, needs } = await hookedTeam(["alice"]);
  const ids = [];
  for (let n = 0; n < 7; n++) ids.push((await alice.send({ to: "director", body: `Note ${n}` })).id);
  await director.inbox({ limit: 6 });
  expect((await needs()).map(({ id, text }) => id ?? text)).toEqual([ids[6], ...ids.slice(0, 4), "2 other messages"]);
  expect((await alice.call("glance")).for_director).toBe(7);

  await director.reply({ id: ids[0], body: "Thanks" });
  await director.ack({ ids: [ids[1]] });
  await director.dismiss({ needs: [(await needs())[0].key] });
  expect((await needs()).map(({ id }) => id)).toEqual(ids.slice(2, 6));
  await director.ack({ all: true });
  expect([await needs(), (await alice.call("glance")).for_director]).toEqual([[], 0]);
});

test("one cause is one entry, and its notice goes with it", async () => {
  const { alice, bob, clock, director, kinds } = await hookedTeam(["alice", "bob"]);
  for (const time of [1, 2]) {
    const { id } = await alice.request({ to: "bob", topic: `Question ${time}` });
    await bob.stop();
    await bob.hook("aside", "failed", LASTING);
    clock.advance(3600);
    expect(await kinds()).toEqual(["failed bob"]);
    expect((await director.inbox({ peek: true })).messages).toMatchObject([{ subject: "bob is failing" }]);

    await bob.turn(() => bob.reply({ id, body: "Mended" }));
    expect((await director.inbox({ unacked: true })).messages).toEqual([]);
    expect(await kinds()).toEqual([]);
    expect(await fromSystem(director)).toHaveLength(time);
  }
});

test("a dismissed need stays away until its cause changes, also through a rebuild", async () => {
  const { alice, bob, bus, clock, director, handOver, kinds, needs } = await hookedTeam(["alice", "bob"]);
  await handOver(alice, "bob");
  clock.advance(120);
  await director.pauseWaking({ paused: true });
  expect((await refusal(alice.dismiss({ needs: ["bob"] }))).code).toBe("forbidden");
  expect((await refusal(director.dismiss({ needs: ["bob", "nobody"] }))).code).toBe("not_found");
  const { dismissed } = await director.dismiss({ needs: ["Bob", (await needs())[1].key] });
  expect(dismissed.map(({ kind }) => kind)).toEqual(["stalled", "paused"]);
  await bus.replay();
  clock.advance(24 * 3600);
  expect(await kinds()).toEqual([]);

  for (const paused of [false, true]) await director.pauseWaking({ paused });
  await bob.turn();
  clock.advance(120);
  expect(await kinds()).toEqual(["stalled bob", "paused null"]);
});

test("an interrupted agent is a need only while mail or work waits for it", async () => {
  const { alice, bob, handOver, kinds } = await hookedTeam(["alice", "bob"]);
  const { id } = await handOver(alice, "bob");
  await bob.hook("aside", "interrupted");
  expect(await kinds()).toEqual(["interrupted bob"]);
  await bob.reply({ id, body: "No", outcome: "decline" });
  expect(await kinds()).toEqual([]);
});

test("each new need is announced once, a prompt only after a minute, and never with an agent's words", async () => {
  const team = await hookedTeam(["alice", "bob", "carol", "dave"]);
  const { alice, carol, dave, clock, director, alerts, needs, watch } = team;
  const announced = async (...expected) => {
    await Promise.all([watch(), watch()]);
    await expect
      .poll(() =>
        alerts()
          .map(({ need }) => need)
          .sort(),
      )
      .toEqual(expected.sort());
  };
  const { id } = await team.handOver(alice, "bob", "Is sk-123 right?");
  clock.advance(61);
  await carol.hook("aside", "asking", { asked: "Bash: echo sk-123" });
  await dave.hook("aside", "failed", LASTING);
  clock.advance(59);
  await announced("failed", "stalled");
  expect((await needs()).find(({ kind }) => kind === "asking").subject).toBe("Bash: echo sk-123");
  clock.advance(1);
  await announced("failed", "stalled", "asking");

  await carol.hook("aside", "asking", { asked: "Bash: ls" });
  await carol.hook("boundary", "busy");
  await alice.request({ to: "director", topic: "May I?" });
  clock.advance(600);
  await announced("failed", "stalled", "asking", "question");
  expect(JSON.stringify(alerts())).not.toContain("sk-123");
  expect(JSON.stringify(await director.log({ limit: 1000 }))).not.toContain("echo");
  const [question, stalled] = ["question", "stalled"].map((kind) => alerts().find(({ need }) => need === kind));
  expect(Object.keys(stalled)).toEqual(Object.keys(question));
  expect(stalled).toMatchObject({ id, from: "system", subject: "bob has stalled with alice's handoff" });
});

test("a failure that a notice reports is not announced a second time", async () => {
  const { alice, bob, alerts, watch } = await hookedTeam(["alice", "bob"]);
  await alice.send({ to: "bob", body: "Hello" });
  await bob.stop();
  await bob.hook("aside", "failed", LASTING);
  await watch();
  await alice.send({ to: "director", body: "The last" });
  await expect
    .poll(() =>
      alerts()
        .map(({ need }) => need)
        .sort(),
    )
    .toEqual(["failed", "mail"]);
});

test("the overview summarises from a time", async () => {
  const { alice, clock, director } = await hookedTeam(["alice", "bob"]);
  for (const body of ["Early", "Late"]) {
    clock.advance(3600);
    await alice.send({ to: "bob", body });
  }
  const messages = async (since) => (await director.overview({ since })).repositories[0].messages;
  expect([await messages("30m"), await messages("90m")]).toEqual([1, 2]);
  expect((await refusal(director.overview({ since: "lunch" }))).code).toBe("invalid_input");
});

test("a shared log that is not upgraded shows and reports a stall, without last words or dismissals", async () => {
  const { alice, clock, director, handOver, needs } = await hookedTeam(["alice", "bob"], { isUpgraded: false });
  const isShared = inject("backend") !== undefined;
  expect((await handOver(alice, "bob", "Which one?")).reasons).toHaveLength(1);
  clock.advance(120);
  expect((await needs()).map(({ kind, subject }) => [kind, subject])).toEqual([
    ["stalled", isShared ? undefined : "Which one?"],
  ]);
  expect(await fromSystem(alice)).toHaveLength(1);
  const [{ reason }] = await Promise.allSettled([director.dismiss({ needs: ["bob"] })]);
  expect(reason?.hint.includes("backend upgrade") ?? false).toBe(isShared);
});

test("to dismiss a question closes it, and tells its asker", async () => {
  const { alice, director, needs } = await hookedTeam(["alice"]);
  await alice.request({ to: "director", topic: "May I?" });
  await alice.handoff({ to: "director", ...HANDOFF });
  await director.dismiss({ needs: ["alice"] });
  expect([await needs(), (await alice.inbox()).pending]).toEqual([[], []]);
  expect(await fromSystem(alice)).toMatchObject([{ body: expect.stringMatching(/no answer: request .*, handoff /) }]);
});
