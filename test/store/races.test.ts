import { expect, test } from "vitest";
import { countUp, racerIn } from "../support/racers.js";
import { sandbox } from "../support/sandbox.js";

async function racers(count) {
  const box = sandbox();
  const names = Array.from({ length: count }, (_, n) => `racer${n}`);
  const bus = await box.bus({ agents: names });
  const calls = names.map((name) => racerIn(box, name));
  await Promise.all(calls.map((call) => call("listReservations")));
  return { bus, calls };
}

test("8 processes race for overlapping globs 100 times, and each round has one winner", async () => {
  const globs = ["src/*.ts", "src/a*", "**/a.ts", "src", "src/{a,b}.ts", "src/[a-c].ts", "s?c/a.*", "src/a.ts"];
  const { bus, calls } = await racers(8);
  const winners = new Set();
  for (let round = 0; round < 100; round++) {
    const turn = calls.map((_, n) => (n + round) % 8);
    const outcomes = await Promise.all(turn.map((n) => calls[n]("reserve", { paths: [globs[n]] })));
    expect(outcomes.map(({ error }) => error?.code ?? "won").sort()).toEqual([...Array(7).fill("reserved"), "won"]);
    const winner = turn[outcomes.findIndex(({ error }) => !error)];
    winners.add(winner);
    await calls[winner]("release");
  }
  expect(winners.size).toBeGreaterThan(1);
  await bus.verify();
});

test("racing compare-and-set loses no update", async () => {
  const { bus, calls } = await racers(8);
  await calls[0]("boardWrite", { key: "count", value: "0" });
  const refusals = await Promise.all(calls.map((call) => countUp(call, 25)));
  expect(await calls[0]("boardRead", { key: "count" })).toMatchObject({ value: "200", version: 201 });
  expect(new Set(refusals.flat())).toEqual(new Set(["version_conflict"]));
  await bus.verify();
});

test("of two agents who start to wait for each other at once, exactly one is refused", async () => {
  const { calls } = await racers(2);
  for (let round = 0; round < 20; round++) {
    const requests = await Promise.all(calls.map((call, n) => call("request", { to: `racer${1 - n}`, topic: "?" })));
    const outcomes = await Promise.all(
      calls.map(async (call, n) => {
        const { error, timed_out } = await call("wait", { request: requests[n].id, timeout_s: 20 });
        await call("reply", { id: requests[1 - n].id, body: "!" });
        return error?.code ?? (timed_out ? "timed out" : "answered");
      }),
    );
    expect(outcomes.sort()).toEqual(["answered", "deadlock"]);
  }
});
