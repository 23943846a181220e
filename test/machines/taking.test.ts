import { expect, test } from "vitest";
import { racerIn } from "../support/racers.js";
import { refusal, sandbox } from "../support/sandbox.js";
import { describeOnEachBackend } from "./stage.js";

const [PROCESSES, PIECES, KILLED_EVERY] = [16, 200, 20];

/** A killed process is started again, and asks once more under the same key. */
async function expectEachTakenOnce(homes) {
  const names = Array.from({ length: PROCESSES }, (_, number) => `taker${number}`);
  const bus = await homes[0].bus({ agents: ["lead", ...names] });
  const offered = [];
  for (let piece = 0; piece < PIECES; piece++)
    offered.push((await bus.as("lead").request({ to: names, topic: `Piece ${piece}`, any: true })).id);

  const [confirmed, kills] = [[], []];
  const racers = names.map((name, number) => racerIn(homes[number % homes.length], name));
  await Promise.all(
    names.map(async (name, number) => {
      for (let round = 0; ; ) {
        const { taken, error } = await racers[number]("take", { retry_key: `take-${round}` });
        if (error) {
          expect(error.code).toBe("killed");
          kills.push(name);
          racers[number] = racerIn(homes[number % homes.length], name);
        } else if (!taken) return;
        else {
          round++;
          if (confirmed.push([taken.id, name]) % KILLED_EVERY === 0) racers[(number + 1) % PROCESSES].kill();
        }
      }
    }),
  );
  const { work } = await bus.listWork();
  expect(confirmed.map(([id]) => id).sort()).toEqual(offered.sort());
  expect(work.map(({ id, to }) => [id, ...to]).sort()).toEqual(confirmed.sort());
  expect((await bus.log({ type: "work.taken", limit: 1000 })).events).toHaveLength(PIECES);
  expect([kills.length > 3, (await bus.verify()).ok]).toEqual([true, true]);
}

const RACE = `${PROCESSES} processes take each of ${PIECES} pieces once, also when they are killed`;

test(RACE, { timeout: 240_000 }, () => expectEachTakenOnce([sandbox()]));

describeOnEachBackend((newBackend) => {
  test(`${RACE}, and not before the log is upgraded`, { timeout: 240_000 }, async () => {
    const backend = await newBackend();
    const homes = [await backend.join(), await backend.join()];
    const early = (await homes[0].bus({ agents: ["early"] })).as("early");
    expect((await refusal(early.request({ to: "early", topic: "Too soon", any: true }))).hint).toContain(
      "backend upgrade",
    );
    expect([(await early.take()).taken, (await early.inbox()).messages]).toEqual([null, []]);
    await homes[0].json(["backend", "upgrade"]);
    await expectEachTakenOnce(homes);
  });
});
